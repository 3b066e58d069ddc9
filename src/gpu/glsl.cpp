#include "gpu/glsl.hpp"

#include <shaderc/shaderc.h>

#include "base/cache.hpp"
#include "base/error.hpp"
#include "base/shared_library.hpp"
#include "base/text.hpp"

namespace tripod::gpu {
namespace {

/// The compiler is opened at the first cache miss: linking to it would add a third to every process's start-up.
void* shaderc_function(const char* name) {
  static const SharedLibrary library("libshaderc.so.1", "the shader compiler");
  return library.function(name);
}

#define TRIPOD_SHADERC(name) reinterpret_cast<decltype(&shaderc_##name)>(shaderc_function("shaderc_" #name))

Blob compile(const std::string& source, shaderc_shader_kind kind) {
  static auto* const compiler = TRIPOD_SHADERC(compiler_initialize)();
  const std::shared_ptr<shaderc_compile_options> options(TRIPOD_SHADERC(compile_options_initialize)(),
                                                         TRIPOD_SHADERC(compile_options_release));
  TRIPOD_SHADERC(compile_options_set_target_env)(options.get(), shaderc_target_env_vulkan,
                                                 shaderc_env_version_vulkan_1_2);
  const std::shared_ptr<shaderc_compilation_result> result(
      TRIPOD_SHADERC(compile_into_spv)(compiler, source.data(), source.size(), kind, "shader", "main", options.get()),
      TRIPOD_SHADERC(result_release));
  if (TRIPOD_SHADERC(result_get_compilation_status)(result.get()) != shaderc_compilation_status_success)
    fail("{}", trimmed(TRIPOD_SHADERC(result_get_error_message)(result.get())));
  return {result,
          bytes_of({TRIPOD_SHADERC(result_get_bytes)(result.get()), TRIPOD_SHADERC(result_get_length)(result.get())})};
}

}  // namespace

Blob compile_glsl(const std::string& source, ShaderStage stage) {
  constexpr std::pair<shaderc_shader_kind, std::string_view> kinds[] = {
      {shaderc_vertex_shader, "vertex"}, {shaderc_fragment_shader, "fragment"}, {shaderc_compute_shader, "compute"}};
  const auto [kind, name] = kinds[static_cast<int>(stage)];
  return Cache::shared().get(hash_of("spirv 1, shaderc " TRIPOD_SHADERC_VERSION).then(name).then(source),
                             [&] { return compile(source, kind); });
}

}  // namespace tripod::gpu
