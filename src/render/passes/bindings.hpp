#pragma once

#include <string>
#include <vector>

#include "base/error.hpp"
#include "graph/pass.hpp"
#include "render/kernel/shared.h"

namespace tripod::render {

/// The GLSL that declares a pass's slots and parameters, and sets them.
class Bindings {
 public:
  void add(std::string_view type, const std::string& name, const std::string& arguments);
  void add_image(std::string_view type, const std::string& name, const glsl::Image& image);
  void add_value(const std::string& name, const std::vector<float>& value);

  /// Then the program.
  std::string code_with(const graph::Program& program) const;

  std::vector<glsl::Image> images;
  std::vector<float> values;

 private:
  std::string declarations_, assignments_;
};

/// The source, placed so that the compiler's messages name its own file and lines.
std::string located(const graph::Program& program);

/// Whether `name` stands in the program as a whole word.
bool mentions(const graph::Program& program, std::string_view name);

/// How much of its Surface a material can be reading.
enum class SurfaceUse { nothing, geometry, material };
SurfaceUse surface_use(const graph::Program& material);

/// The linker names no file when an entry point is missing.
template <class Work>
auto requiring(const graph::Program& program, std::string_view entry_point, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (!std::string_view(error.what()).contains("No function definition")) throw;
    fail("{}:{}: the GLSL must define `{}`, and every other function that it declares", program.file, program.line,
         entry_point);
  }
}

}  // namespace tripod::render
