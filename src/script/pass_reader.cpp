#include "script/pass_reader.hpp"

#include <algorithm>
#include <cctype>
#include <ranges>

#include "base/format.hpp"
#include "graph/flow.hpp"
#include "graph/names.hpp"

namespace tripod::script {
namespace {

using graph::Kind;

constexpr auto scripted_kinds = std::span(graph::kind_names).first<6>();

/// The words of GLSL, and of Tripod's own declarations, that someone might choose as a name.
constexpr std::string_view reserved_words =
    " active asm attribute bool break buffer case cast class coherent common compute const continue count default "
    "discard do double else enum extern external false filter fixed flat float for fragment frame goto half if in "
    "inline inout input int interface invariant layout long main mat2 mat3 mat4 namespace out output partition patch "
    "precise precision public readonly resource restrict return sample sampler shared short sizeof smooth static "
    "struct switch template texture this true typedef uint uniform union unsigned using varying vec2 vec3 vec4 void "
    "volatile while writeonly ";

bool is_identifier(std::string_view name) {
  return !name.empty() && !std::isdigit(static_cast<unsigned char>(name[0])) &&
         std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) || c == '_'; });
}

const ProgramPointer& vertex_color_material() {
  static const auto material =
      std::make_shared<const graph::Program>("vec4 fragment(Surface s) { return s.color; }\n", "the default material");
  return material;
}

}  // namespace

void PassReader::claim_name(std::string_view name) {
  if (!is_identifier(name)) fail("\"{}\" cannot be a name in GLSL: use letters, digits and _", name);
  if (name.starts_with("gl_") || name.contains("__") || reserved_words.contains(formatted(" {} ", name)))
    fail("\"{}\" is reserved in GLSL: choose another name", name);
  if (!shader_names_.insert(name).second) fail("\"{}\" already names another slot or parameter of this pass", name);
}

Setter PassReader::resources(std::map<std::string, std::string>& slots) {
  return [this, &slots](Value table) {
    table.each_field([&](std::string_view slot, Value value) {
      claim_name(slot);
      slots.emplace(slot, with_context(slot, [&] { return registry_.resource(value); }));
    });
  };
}

void PassReader::read_parameters(const Value& table) {
  table.each_field([&](std::string_view name, Value value) {
    claim_name(name);
    const std::vector<double> numbers = with_context(
        name, [&] { return value.is_boolean() ? std::vector<double>{value.boolean() ? 1.0 : 0.0} : value.numbers(); });
    if (!std::ranges::contains(std::array<std::size_t, 6>{1, 2, 3, 4, 9, 16}, numbers.size()))
      fail("{}: expected 1, 2, 3, 4, 9 or 16 numbers, got {}", name, numbers.size());
    pass_.parameters[std::string(name)].assign(numbers.begin(), numbers.end());
  });
}

void PassReader::read_counters(const Value& table) {
  table.each_field([&](std::string_view slot, Value value) {
    claim_name(slot);
    registry_.declare_counter(pass_.counters[std::string(slot)] = plain_name(value));
  });
}

Fields PassReader::fields() {
  const auto add_previous = [this](Value slot) { pass_.reads_previous.emplace_back(slot.text()); };
  Fields fields{
      {"name", &pass_.name},
      {"kind", one_of(scripted_kinds, pass_.kind)},
      {"phase", one_of(graph::phase_names, pass_.phase)},
      {"order", &pass_.order},
      {"program", read_elsewhere},
      {"material", read_elsewhere},
      {"geometry", one_of(graph::geometry_names, pass_.geometry)},
      {"inputs", resources(pass_.inputs)},
      {"output", read_elsewhere},
      {"outputs", read_elsewhere},
      {"storage", resources(pass_.storage)},
      {"readsPrevious", [=](Value slots) { slots.is_text() ? add_previous(slots) : slots.each_item(add_previous); }},
      {"parameters", [this](Value table) { read_parameters(table); }},
      {"counters", [this](Value table) { read_counters(table); }},
      {"size", pixel_size(pass_.size)},
      {"blend", one_of(graph::blend_names, pass_.blend)},
      {"depth", one_of(graph::depth_test_names, pass_.depth)},
      {"cullBackfaces", &pass_.cull_backfaces},
      {"reportOverlaps", &pass_.report_overlaps},
      {"sunFilter", [this](Value value) { std::ranges::copy(value.numbers(3), pass_.sun_filter.begin()); }},
      {"traceRays", &pass_.traces_rays},
      {"unsettled", &pass_.unsettled},
      {"debugChannel", [this](Value id) { pass_.debug_channel = id.integer(0, int(registry_.views().size()) - 1); }},
      {"postProcessing", &pass_.post_processing},
      {"atmospherics", &pass_.atmospherics},
      {"mesh", read_elsewhere},
      {"splats", read_elsewhere}};
  arrays_.add_fields(fields);
  return fields;
}

void PassReader::apply_defaults(const Value& table) {
  if (table["depth"].is_nil()) {
    const bool own_depth = pass_.kind == Kind::geometry && pass_.debug_channel != 0;
    if (graph::rasterises(pass_.kind) && !own_depth) pass_.depth = graph::DepthTest::scene;
  }
  if (table["phase"].is_nil() && pass_.kind == Kind::lighting) pass_.phase = graph::Phase::lighting;
  if (table["blend"].is_nil() && pass_.kind == Kind::splat) pass_.blend = graph::Blend::alpha;
}

void PassReader::read_program(const Value& table) {
  const bool rasterises = graph::rasterises(pass_.kind);
  const std::string_view wanted = rasterises ? "material" : "program";
  const std::string_view other = rasterises ? "program" : "material";
  if (!table[other].is_nil()) fail("a {} pass takes a {}, not a {}", name_of(pass_.kind), wanted, other);
  if (pass_.traces_rays && (pass_.kind == Kind::draw || pass_.kind == Kind::splat))
    fail("a {} pass cannot trace rays: it sees its own shapes, not the scene", name_of(pass_.kind));
  const Value code = table[wanted];
  if (code.is_nil() && (pass_.kind == Kind::draw || pass_.kind == Kind::splat)) {
    pass_.program = vertex_color_material();
    return;
  }
  pass_.program = with_context(wanted, [&] { return rasterises ? programs_.material(code) : programs_.program(code); });
}

void PassReader::read_shapes(const Value& table) {
  const Value mesh = table["mesh"];
  const Value splats = table["splats"];
  if ((!mesh.is_nil() || arrays_.given()) != (pass_.kind == Kind::draw))
    fail("a draw pass, and no other kind, takes a mesh, triangles, lines or points");
  if (splats.is_nil() == (pass_.kind == Kind::splat)) fail("a splat pass, and no other kind, takes splats");
  if (!mesh.is_nil() && arrays_.given()) fail("give either a mesh or its arrays");
  if (arrays_.given()) pass_.shapes = arrays_.finish();
  if (!mesh.is_nil()) pass_.shapes = with_context("mesh", [&] { return mesh_from(mesh); });
  if (!splats.is_nil()) pass_.shapes = with_context("splats", [&] { return splats_from(splats); });
}

void PassReader::read_outputs(const Value& table) {
  const auto add = [&](Value value) { pass_.outputs.push_back(registry_.resource(value)); };
  if (const Value one = table["output"]; !one.is_nil()) with_context("output", [&] { add(one); });
  if (const Value more = table["outputs"]; !more.is_nil()) with_context("outputs", [&] { more.each_item(add); });
  if (pass_.kind == Kind::compute && !pass_.outputs.empty())
    fail("a compute pass has no output: it writes through storage = {{ slot = target }}");
  if (pass_.kind == Kind::lighting && (!pass_.outputs.empty() || !pass_.storage.empty() || pass_.debug_channel != 0))
    fail("a lighting pass has no output, storage or debugChannel: it changes how the scene is lit");
  const std::string color(graph::resource::color);
  if (pass_.outputs.empty() && pass_.kind != Kind::compute) pass_.outputs = {color};
  // A view draws its own picture, and leaves `final` as it would be without it.
  if (pass_.debug_channel != 0) {
    const std::string& own = registry_.views()[pass_.debug_channel].view.target;
    std::ranges::replace(pass_.outputs, color, own);
    std::ranges::replace(pass_.storage | std::views::values, color, own);
  }
  if (std::set(pass_.outputs.begin(), pass_.outputs.end()).size() != pass_.outputs.size())
    fail("outputs: a resource is named twice");
}

graph::Pass PassReader::read(const Value& table, Kind default_kind) {
  const Value name = table["name"];
  return with_context(name.is_text() ? formatted("pass \"{}\"", name.text()) : "pass", [&] {
    pass_ = {.kind = default_kind};
    arrays_ = {};
    shader_names_.clear();
    read_fields(table, fields_);
    if (default_kind != Kind::compute) require_field(table, "name");
    apply_defaults(table);
    read_program(table);
    read_shapes(table);
    read_outputs(table);
    return std::move(pass_);
  });
}

}  // namespace tripod::script
