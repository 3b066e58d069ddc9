// The page around the viewer. Everything from the run enters it as text, never as markup.

const $ = (id) => document.getElementById(id);
const run = JSON.parse($("data").textContent);
const STATUS_ORDER = ["error", "failed", "updated", "passed"];
const ROWS_SHOWN = 6;
const cases = run.cases.toSorted((a, b) => STATUS_ORDER.indexOf(a.status) - STATUS_ORDER.indexOf(b.status));
const shown = { test: null, image: null, region: -1 };

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const rounded = (value) => String(Number(value.toPrecision(4)));
const percent = (share) => `${Number((100 * share).toPrecision(3))}%`;
const section = (title, rows) => (rows.length ? [make("h3", {}, title), ...rows] : []);
const paragraphs = (texts, className = "") => texts.map((text) => make("p", { className }, text));
const row = (name, value, tag = "div") => make(tag, { className: "row" }, make("span", {}, name), make("span", {}, value));
const hasFailed = (image) => ["changed", "missing", "unreadable"].includes(image.status);

function markCurrent(parent, index) {
  [...parent.children].forEach((button, i) => button.setAttribute("aria-current", i === index));
}

const viewer = new Viewer($("stage"), {
  onDraw() {
    const modes = Object.keys(MODES);
    markCurrent($("modes"), modes.indexOf(viewer.mode));
    modes.forEach((mode, i) => ($("modes").children[i].hidden = !viewer.offers(mode)));
    Object.assign($("split"), { value: 100 * viewer.split, disabled: viewer.mode !== "slider" });
    $("fit").textContent = `${Math.round(100 * viewer.zoom)}%`;
  },
  onPixel(x, y, golden, actual) {
    const line = (role, values) => `${role} at ${x},${y}: ${values.join(" ") || "nothing"}`;
    $("pixel").textContent = `${line("golden", golden)}\n${line("actual", actual)}`;
  },
});

function shareRows(shares = []) {
  return shares.slice(0, ROWS_SHOWN).map(({ name, index, share, vanished }) => {
    const element = row(`${name || `#${index}`}${vanished ? " (vanished)" : ""}`, percent(share));
    element.classList.add("share");
    element.style.setProperty("--share", percent(share));
    return element;
  });
}

function statisticRows(diff) {
  if (!diff?.changed_pixels) return [];
  return [
    row("Changed pixels", `${diff.changed_pixels} (${percent(diff.changed_pixels / diff.compared_pixels)})`),
    row("Largest delta", rounded(diff.max_delta)),
    row("Mean delta", rounded(diff.mean_delta)),
    row("Change of the mean", (diff.mean_change > 0 ? "+" : "") + rounded(diff.mean_change)),
    row("PSNR", diff.psnr === null ? "infinite" : `${diff.psnr.toFixed(1)} dB`),
  ];
}

function showRegion(index) {
  const regions = shown.image?.diff?.regions;
  if (!regions?.length) return;
  shown.region = index % regions.length;
  viewer.frame(regions[shown.region], 1.5);
}

function regionRows(diff) {
  return (diff?.regions ?? []).slice(0, ROWS_SHOWN).map(({ x, y, width, height, pixels }, i) =>
    Object.assign(row(`${width}\u00d7${height} at ${x},${y}`, `${pixels} px`, "button"), { onclick: () => showRegion(i) }));
}

function messagesOf(test, image) {
  const requests = (image?.diff?.request_differences ?? []).map(({ name, first, second }) =>
    `The golden was made with another ${name}: ${first ?? "not set"}, and now ${second ?? "not set"}.`);
  const failures = image && hasFailed(image) ? (image.diff?.failures ?? [image.problem]) : [];
  const leftOut = failures.length && !image.exhibits ? ["Its pictures are not in this page: run the case alone."] : [];
  return [
    ...paragraphs(failures.length ? requests : [], "warning"),
    ...paragraphs([...(test.error ? [test.error.message] : []), ...test.failures, ...failures], "failed"),
    ...paragraphs([...leftOut, ...test.warnings], "warning"),
  ];
}

function showImage(index) {
  const image = shown.test.images[index];
  Object.assign(shown, { image, region: -1 });
  markCurrent($("images"), index);
  $("messages").replaceChildren(...messagesOf(shown.test, image));
  const counters = Object.entries(image?.exhibits ? {} : shown.test.counters);
  $("facts").replaceChildren(
    ...section("Cause", shareRows(image?.causes)),
    ...section("Nodes", shareRows(image?.nodes)),
    ...section("Materials", shareRows(image?.materials)),
    ...section("There before", shareRows(image?.former_nodes)),
    ...section("Change", statisticRows(image?.diff)),
    ...section("Regions", regionRows(image?.diff)),
    ...section("Golden", image ? paragraphs([`${image.golden} (${image.status})`]) : []),
    ...section("Counters", counters.map(([name, value]) => row(name, String(value ?? "not measured")))),
  );
  $("viewer").hidden = !image?.exhibits;
  $("pixel").textContent = "Point at a pixel to read its values.";
  if (image?.exhibits) viewer.show(image.exhibits);
}

function commandRow(command) {
  const copy = make("button", {}, "Copy");
  copy.onclick = () => navigator.clipboard.writeText(command).then(() => (copy.textContent = "Copied"));
  return make("div", { className: "command" }, make("code", {}, command), copy);
}

function showCase(index) {
  const test = (shown.test = cases[index]);
  markCurrent($("cases"), index);
  $("cases").children[index].scrollIntoView({ block: "nearest" });
  Object.assign($("status"), { className: test.status, textContent: test.status });
  $("name").textContent = test.name;
  const isStrip = test.images.some((image) => image.frame !== test.images[0].frame);
  $("images").replaceChildren(...test.images.map(({ pass, frame, status }, i) =>
    make("button", { className: status, onclick: () => showImage(i) }, isStrip ? `${pass} ${frame}` : pass)));
  $("commands").replaceChildren(...section("Reproduce", [test.command, test.capture_command].map(commandRow)));
  showImage(Math.max(test.images.findIndex(hasFailed), 0));
}

function stepCase(step) {
  let index = cases.indexOf(shown.test) + step;
  while ($("cases").children[index]?.hidden) index += step;
  if (cases[index]) showCase(index);
}

function stepImage(step) {
  const index = shown.test.images.indexOf(shown.image) + step;
  if (shown.test.images[index]) showImage(index);
}

const KEYS = {
  j: () => stepCase(1),
  k: () => stepCase(-1),
  ArrowDown: () => stepCase(1),
  ArrowUp: () => stepCase(-1),
  "]": () => stepImage(1),
  "[": () => stepImage(-1),
  ArrowRight: () => viewer.set({ split: Math.min(viewer.split + 0.05, 1) }),
  ArrowLeft: () => viewer.set({ split: Math.max(viewer.split - 0.05, 0) }),
  "+": () => viewer.zoomBy(2),
  "=": () => viewer.zoomBy(2),
  "-": () => viewer.zoomBy(0.5),
  0: () => viewer.fit(),
  r: () => showRegion(shown.region + 1),
  "/": () => $("search").focus(),
};

Object.entries(MODES).forEach(([mode, label], i) => {
  KEYS[i + 1] = () => viewer.set({ wantedMode: mode });
  $("modes").append(make("button", { onclick: KEYS[i + 1] }, label));
});

document.onkeydown = (event) => {
  if (event.target === $("search")) {
    if (event.key === "Escape" || event.key === "Enter") $("search").blur();
  } else if (KEYS[event.key] && shown.test && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    KEYS[event.key]();
  }
};
$("zoom-in").onclick = KEYS["+"];
$("zoom-out").onclick = KEYS["-"];
$("fit").onclick = KEYS[0];
$("split").oninput = () => viewer.set({ split: $("split").value / 100 });
$("search").oninput = () => {
  const text = $("search").value.toLowerCase();
  cases.forEach((test, i) => ($("cases").children[i].hidden = !test.name.toLowerCase().includes(text)));
};

document.title = `${run.suite}: ${run.passed ? "passed" : "failed"}`;
$("suite").textContent = run.suite;
$("summary").textContent = run.summary;
$("notes").append(...section("Warnings", paragraphs(run.warnings)), ...section("Orphans", paragraphs(run.orphans)));
cases.forEach((test, i) =>
  $("cases").append(make("button", { className: test.status, title: test.status, onclick: () => showCase(i) }, test.name)));
if (cases.length) showCase(0);
