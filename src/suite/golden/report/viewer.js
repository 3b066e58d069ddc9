// Draws one image's exhibits ("golden", "actual", "heat") on a canvas, and reads their pixels.

const MODES = { slider: "Slider", blink: "Blink", heat: "Heat map", golden: "Golden", actual: "Actual" };
const SAMPLE_ARRAYS = { "8-bit": Uint8Array, "16-bit": Uint16Array, "32-bit integer": Uint32Array, float: Float32Array };
const BLINK_MS = 450;
const MOST_ZOOM = 128;
const ZOOM_WITH_VALUES = 64;

function loadPicture(url) {
  return new Promise((resolve, reject) => {
    const picture = Object.assign(new Image(), { onload: () => resolve(picture), onerror: reject, src: url });
  });
}

function rgbaOf(picture) {
  const context = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
  context.drawImage(picture, 0, 0);
  return context.getImageData(0, 0, picture.width, picture.height).data;
}

async function loadExhibit(exhibit) {
  const picture = await loadPicture(exhibit.picture);
  if (!exhibit.samples) return { ...exhibit, picture, channels: 4, samples: exhibit.type === "8-bit" && rgbaOf(picture) };
  const greys = rgbaOf(await loadPicture(exhibit.samples));
  const bytes = new Uint8Array(greys.length / 4).map((_, i) => greys[4 * i]);
  return { ...exhibit, picture, samples: new SAMPLE_ARRAYS[exhibit.type](bytes.buffer) };
}

function valuesAt(exhibit, x, y) {
  if (!exhibit?.samples || x < 0 || y < 0 || x >= exhibit.width || y >= exhibit.height) return [];
  const at = (y * exhibit.width + x) * exhibit.channels;
  return [...exhibit.samples.subarray(at, at + exhibit.channels)].map((value) =>
    exhibit.type === "float" ? Number(value.toPrecision(7)) : value);
}

class Viewer {
  exhibits = {};
  wantedMode = "slider";
  blinkShowsGolden = true;
  split = 0.5;
  zoom = 1;
  centre = { x: 0, y: 0 }; // The image's point in the middle of the canvas.

  constructor(canvas, { onDraw, onPixel }) {
    Object.assign(this, { canvas, onDraw, onPixel, context: canvas.getContext("2d") });
    canvas.onpointerdown = (event) => {
      this.dragsSplit = this.mode === "slider" && Math.abs(event.offsetX - this.split * canvas.clientWidth) < 12;
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => this.follow(event);
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoomBy(event.deltaY < 0 ? 1.25 : 0.8, this.imagePoint(event.offsetX, event.offsetY));
    };
    addEventListener("resize", () => this.draw());
    setInterval(() => {
      this.blinkShowsGolden = !this.blinkShowsGolden;
      if (this.mode === "blink") this.draw();
    }, BLINK_MS);
  }

  async show(exhibits) {
    this.latest = exhibits;
    const loaded = await Promise.all(Object.entries(exhibits).map(async ([role, each]) => [role, await loadExhibit(each)]));
    if (this.latest !== exhibits) return;
    this.exhibits = Object.fromEntries(loaded);
    this.fit();
  }

  offers(mode) {
    return Boolean(this.exhibits[mode === "slider" || mode === "blink" ? "golden" : mode]);
  }

  get mode() {
    return this.offers(this.wantedMode) ? this.wantedMode : "actual";
  }

  set(fields) {
    Object.assign(this, fields).draw();
  }

  frame({ x, y, width, height }, margin) {
    const zoom = Math.min(this.canvas.clientWidth / width, this.canvas.clientHeight / height) / margin;
    this.set({ zoom: Math.min(zoom, MOST_ZOOM), centre: { x: x + width / 2, y: y + height / 2 } });
  }

  fit() {
    const longest = (side) => Math.max(...Object.values(this.exhibits).map((exhibit) => exhibit[side]));
    this.frame({ x: 0, y: 0, width: longest("width"), height: longest("height") }, 1);
  }

  zoomBy(factor, about = this.centre) {
    const zoom = Math.min(Math.max(this.zoom * factor, 0.02), MOST_ZOOM);
    const kept = (axis) => about[axis] + ((this.centre[axis] - about[axis]) * this.zoom) / zoom;
    this.set({ zoom, centre: { x: kept("x"), y: kept("y") } });
  }

  imagePoint(x, y) {
    return {
      x: this.centre.x + (x - this.canvas.clientWidth / 2) / this.zoom,
      y: this.centre.y + (y - this.canvas.clientHeight / 2) / this.zoom,
    };
  }

  follow({ buttons, offsetX, offsetY, movementX, movementY }) {
    if (buttons && this.dragsSplit) {
      this.set({ split: Math.min(Math.max(offsetX / this.canvas.clientWidth, 0), 1) });
    } else if (buttons) {
      this.set({ centre: { x: this.centre.x - movementX / this.zoom, y: this.centre.y - movementY / this.zoom } });
    }
    const [x, y] = Object.values(this.imagePoint(offsetX, offsetY)).map(Math.floor);
    this.onPixel(x, y, valuesAt(this.exhibits.golden, x, y), valuesAt(this.exhibits.actual, x, y));
  }

  draw() {
    if (!this.exhibits.actual) return;
    const { canvas, context } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    context.scale(devicePixelRatio, devicePixelRatio);
    context.imageSmoothingEnabled = this.zoom < 1;
    if (this.mode === "slider") {
      const edge = Math.round(this.split * width);
      this.drawPart("golden", 0, edge, 8);
      this.drawPart("actual", edge, width, width - 72);
      context.fillStyle = "#fff";
      context.fillRect(edge - 1, 0, 2, height);
      context.fillRect(edge - 4, height / 2 - 16, 8, 32);
    } else {
      this.drawPart(this.mode !== "blink" ? this.mode : this.blinkShowsGolden ? "golden" : "actual", 0, width, 8);
    }
    this.onDraw();
  }

  drawPart(role, left, right, labelX) {
    const { context, zoom } = this;
    const exhibit = this.exhibits[role];
    const corner = this.imagePoint(0, 0);
    context.save();
    context.beginPath();
    context.rect(left, 0, right - left, this.canvas.clientHeight);
    context.clip();
    context.drawImage(exhibit.picture, -corner.x * zoom, -corner.y * zoom, exhibit.width * zoom, exhibit.height * zoom);
    Object.assign(context, { textAlign: "center", textBaseline: "middle", font: "11px system-ui, sans-serif" });
    if (zoom >= ZOOM_WITH_VALUES) this.drawValues(role === "heat" ? this.exhibits.actual : exhibit, corner);
    context.fillStyle = "#000c";
    context.fillRect(labelX, 8, 64, 20);
    context.fillStyle = "#fff";
    context.fillText(MODES[role], labelX + 32, 19);
    context.restore();
  }

  drawValues(exhibit, corner) {
    const { context, zoom } = this;
    const far = this.imagePoint(this.canvas.clientWidth, this.canvas.clientHeight);
    Object.assign(context, { fillStyle: "#fff", strokeStyle: "#000", lineWidth: 2.5, lineJoin: "round" });
    for (let y = Math.floor(corner.y); y < far.y; y++) {
      for (let x = Math.floor(corner.x); x < far.x; x++) {
        valuesAt(exhibit, x, y).forEach((value, line, all) => {
          const at = [(x + 0.5 - corner.x) * zoom, (y + 0.5 - corner.y) * zoom + 12 * (line - (all.length - 1) / 2)];
          context.strokeText(value, ...at);
          context.fillText(value, ...at);
        });
      }
    }
  }
}
