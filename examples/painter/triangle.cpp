// A triangle that turns once in four seconds, drawn with the ordinary graphics pipeline. Tripod does the rest.
#include <tripod/painter.hpp>

constexpr const char* vertex_shader = R"(#version 460
  layout(push_constant) uniform Push { float time; float aspect; };
  layout(location = 0) out vec3 color;
  void main() {
    float angle = radians(90.0 * time + 120.0 * gl_VertexIndex);
    gl_Position = vec4(0.8 * sin(angle) / aspect, -0.8 * cos(angle), 0, 1);
    color = mat3(1)[gl_VertexIndex];
  })";

constexpr const char* fragment_shader = R"(#version 460
  layout(location = 0) in vec3 color;
  layout(location = 0) out vec4 pixel;
  void main() { pixel = vec4(color, 1); })";

void check(VkResult result) {
  if (result != VK_SUCCESS) throw tripod::Error(tripod::ErrorCode::device, "could not make the triangle's pipeline");
}

class Triangle : public tripod::Painter {
 public:
  explicit Triangle(const tripod::PainterDevice& gpu) : device_(gpu.device) {
    const VkPushConstantRange push{VK_SHADER_STAGE_VERTEX_BIT, 0, 2 * sizeof(float)};
    const VkPipelineLayoutCreateInfo layout{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, {}, {}, 0, {}, 1, &push};
    check(vkCreatePipelineLayout(device_, &layout, nullptr, &layout_));

    const VkPipelineShaderStageCreateInfo stages[] = {stage(VK_SHADER_STAGE_VERTEX_BIT, vertex_shader),
                                                      stage(VK_SHADER_STAGE_FRAGMENT_BIT, fragment_shader)};
    const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    VkPipelineInputAssemblyStateCreateInfo assembly{VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO};
    assembly.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    const VkPipelineViewportStateCreateInfo viewport{VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO};
    VkPipelineRasterizationStateCreateInfo raster{VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO};
    raster.lineWidth = 1;
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineColorBlendAttachmentState rgba{.colorWriteMask = 0xf};
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1, .pAttachments = &rgba};
    const VkDynamicState sizes[] = {VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT};
    const VkPipelineDynamicStateCreateInfo dynamic{
        VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, {}, {}, 2, sizes};
    const VkPipelineRenderingCreateInfo target{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, {}, 0, 1, &gpu.format};
    // clang-format off
    const VkGraphicsPipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, .pNext = &target, .stageCount = 2, .pStages = stages,
        .pVertexInputState = &input, .pInputAssemblyState = &assembly, .pViewportState = &viewport,
        .pRasterizationState = &raster, .pMultisampleState = &samples, .pColorBlendState = &blend,
        .pDynamicState = &dynamic, .layout = layout_};
    // clang-format on
    check(vkCreateGraphicsPipelines(device_, nullptr, 1, &info, nullptr, &pipeline_));
    for (const auto& made : stages) vkDestroyShaderModule(device_, made.module, nullptr);
  }

  ~Triangle() override {
    vkDestroyPipeline(device_, pipeline_, nullptr);
    vkDestroyPipelineLayout(device_, layout_, nullptr);
  }

  void paint(const tripod::Canvas& canvas) override {
    const VkRect2D area{.extent = canvas.size};
    const VkViewport viewport{0, 0, float(canvas.size.width), float(canvas.size.height), 0, 1};
    const float push[] = {float(canvas.time), viewport.width / viewport.height};
    const VkRenderingAttachmentInfo color{
        VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, {}, canvas.view, VK_IMAGE_LAYOUT_GENERAL};
    const VkRenderingInfo rendering{VK_STRUCTURE_TYPE_RENDERING_INFO, {}, {}, area, 1, 0, 1, &color};
    vkCmdBeginRendering(canvas.commands, &rendering);
    vkCmdBindPipeline(canvas.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
    vkCmdSetViewportWithCount(canvas.commands, 1, &viewport);
    vkCmdSetScissorWithCount(canvas.commands, 1, &area);
    vkCmdPushConstants(canvas.commands, layout_, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof push, push);
    vkCmdDraw(canvas.commands, 3, 1, 0, 0);
    vkCmdEndRendering(canvas.commands);
  }

 private:
  VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits kind, const char* glsl) const {
    const std::vector<std::uint32_t> code = tripod::compile_shader(kind, glsl);
    const VkShaderModuleCreateInfo info{
        VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, {}, {}, 4 * code.size(), code.data()};
    VkShaderModule module = nullptr;
    check(vkCreateShaderModule(device_, &info, nullptr, &module));
    return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, {}, {}, kind, module, "main"};
  }

  VkDevice device_;
  VkPipelineLayout layout_ = nullptr;
  VkPipeline pipeline_ = nullptr;
};

int main(int argc, char** argv) {
  const auto painter = [](const tripod::PainterDevice& gpu) { return std::make_unique<Triangle>(gpu); };
  return tripod::run_application(argc, argv, {.options = {{"size", "640x480"}}, .painter = painter});
}
