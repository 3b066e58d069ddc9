#include "gpu/glsl.hpp"

#include <shaderc/shaderc.hpp>

#include "base/cache.hpp"
#include "base/error.hpp"

namespace tripod::gpu {

Blob compile_glsl(const std::string& source, ShaderStage stage) {
  constexpr std::pair<shaderc_shader_kind, std::string_view> kinds[] = {
      {shaderc_vertex_shader, "vertex"}, {shaderc_fragment_shader, "fragment"}, {shaderc_compute_shader, "compute"}};
  const auto [kind, name] = kinds[static_cast<int>(stage)];
  return Cache::shared().get(hash_of("spirv 1, shaderc " TRIPOD_SHADERC_VERSION).then(name).then(source), [&] {
    static const shaderc::Compiler compiler;
    shaderc::CompileOptions options;
    options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
    const auto result = compiler.CompileGlslToSpv(source, kind, "shader", options);
    if (result.GetCompilationStatus() != shaderc_compilation_status_success) {
      const std::string messages = result.GetErrorMessage();
      fail("{}", messages.substr(0, messages.find_last_not_of('\n') + 1));
    }
    return Blob(std::vector(result.begin(), result.end()));
  });
}

}  // namespace tripod::gpu
