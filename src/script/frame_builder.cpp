#include "script/frame_builder.hpp"

#include "graph/flow.hpp"
#include "script/camera.hpp"
#include "script/schedule_table.hpp"

namespace tripod::script {
namespace {

void push_camera(State& state, const CameraPose& pose) {
  Table camera(state);
  camera.set("eye", pose.eye).set("forward", pose.forward).set("up", pose.up).set("fov", pose.fov);
  if (pose.ortho) camera.set("ortho", *pose.ortho);
}

void push_bounds(State& state, const scene::Bounds& bounds) {
  Table table(state);
  table.set("center", bounds.center()).set("radius", bounds.radius());
  table.set("min", bounds.empty() ? glm::dvec3(0) : bounds.min).set("max", bounds.empty() ? glm::dvec3(0) : bounds.max);
}

}  // namespace

FrameBuilder::FrameBuilder(State& state, Registry& registry, Programs& programs)
    : state_(state), registry_(registry), reader_(registry, programs) {
  const State::Scope scope(state);
  state.push_native("ctx.enqueue", [this](const Arguments& given) {
    enqueue(given[given.count() == 2 ? 2 : 1]);  // As ctx.enqueue or as ctx:enqueue.
    return 0;
  });
  enqueue_ = Value::top(state).keep();
  state.define("compute.dispatch", [this](const Arguments& given) {
    dispatch(given[1]);
    return 0;
  });
  state.define("renderer.camera", [this](const Arguments& given) {
    add_camera(given[1]);
    return 0;
  });
  state.define("renderer.passSchedule", [this](const Arguments& /*given*/) { return push_schedule(); });
  state.define("request_capture", [this](const Arguments& given) {
    check_room(captures_.size(), "capture requests in a frame");
    captures_.push_back(plain_name(given[1]));
    return 0;
  });
}

void FrameBuilder::begin(const FrameContext& context) {
  context_ = &context;
  selection_ = context.selection;
  frame_.queue.clear();
}

Value FrameBuilder::push_context() {
  const FrameContext& now = *context_;
  Table context(state_);
  context.set("enqueue", enqueue_).set("frame", now.frame).set("time", now.time).set("step", now.step);
  context.set("width", now.size[0]).set("height", now.size[1]);
  push_camera(state_, now.camera);
  context.take("camera");
  push_bounds(state_, now.bounds);
  context.take("bounds");
  if (now.sun) {
    Table(state_).set("direction", now.sun->direction).set("color", now.sun->color);
    context.take("sun");
  }
  return context.value();
}

void FrameBuilder::enqueue(const Value& table) {
  if (!context_) fail("passes can be enqueued only inside render(ctx)");
  // An unselected view has not run its `ensure`, so its pass may well lack a material.
  if (const Value channel = table["debugChannel"]; channel.is_number()) {
    const int id = with_context("debugChannel", [&] { return channel.integer(0, int(registry_.views().size()) - 1); });
    if (id != 0 && !selection_.wants(id)) return previous_ ? void() : reader_.check_names(table);
  }
  check_room(frame_.queue.size(), "passes in a frame");
  frame_.queue.push_back(
      reader_.read(table, table["material"].is_nil() ? graph::Kind::fragment : graph::Kind::geometry));
}

void FrameBuilder::dispatch(const Value& table) {
  check_room(frame_.dispatches.size(), "dispatches in a frame");
  graph::Pass pass = reader_.read(table, graph::Kind::compute);
  if (pass.kind != graph::Kind::compute) fail("only a compute program can be dispatched");
  if (pass.name.empty()) pass.name = "dispatch";
  frame_.dispatches.push_back(std::move(pass));
}

void FrameBuilder::add_camera(const Value& table) {
  check_room(frame_.cameras.size(), "cameras in a frame");
  graph::CameraPass camera;
  CameraMove move;
  Fields fields = camera_fields(move, camera.isolated);
  fields.push_back({"output", [&](Value value) { camera.output = registry_.resource(value); }});
  read_fields(table, fields);
  for (const std::string_view name : {"output", "eye", "target"}) require_field(table, name);
  check_camera(move);
  if (!registry_.find_target(camera.output)) table["output"].reject("a target as the output");
  camera.eye = {move.eye->x, move.eye->y, move.eye->z};
  camera.target = {move.target->x, move.target->y, move.target->z};
  camera.fov = move.fov.value_or(camera.fov);
  camera.ortho = move.ortho;
  frame_.cameras.push_back(std::move(camera));
}

void FrameBuilder::add_targets(graph::Frame& frame) const {
  const auto add = [&](std::string_view guid) {
    if (const graph::Target* target = registry_.find_target(guid)) frame.targets.try_emplace(target->guid, *target);
  };
  for (const std::uint32_t channel : selection_.channels) add(registry_.views().at(channel).view.target);
  for (const graph::CameraPass& camera : frame.cameras) add(camera.output);
  for (const auto* passes : {&frame.dispatches, &frame.queue}) {
    for (const graph::Pass& pass : *passes) {
      for (const auto& [slot, guid] : pass.inputs) add(guid);
      for (const std::string_view guid : graph::writes_of(pass)) add(guid);
    }
  }
}

graph::Frame FrameBuilder::finish() {
  for (auto* passes : {&frame_.dispatches, &frame_.queue})
    for (graph::Pass& pass : *passes)
      if (pass.kind == graph::Kind::compute && pass.storage.empty() && pass.size[0] == 0) pass.size = context_->size;
  context_ = nullptr;
  add_targets(frame_);
  previous_ = std::exchange(frame_, {});
  return *previous_;
}

int FrameBuilder::push_schedule() {
  graph::Frame frame = previous_.value_or(frame_);
  add_targets(frame);
  state_.spend(1000 * frame.queue.size());
  return push_schedule_table(state_, frame, selection_);
}

}  // namespace tripod::script
