// Draws triangles into an image, with one storage buffer for the fragment shader. It has no window.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>

#include "device.hpp"

inline constexpr std::uint32_t kSide = 512;

class Canvas {
 public:
  Canvas(Device& device, std::span<const std::uint32_t> vertex_code,
         std::span<const std::uint32_t> fragment_code)
      : device_(&device),
        color_(attachment(kColorFormat, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, VK_IMAGE_ASPECT_COLOR_BIT)),
        depth_(attachment(kDepthFormat, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
                          VK_IMAGE_ASPECT_DEPTH_BIT)) {
    create_readback();
    create_descriptors();
    create_pipeline(
        {stage(VK_SHADER_STAGE_VERTEX_BIT, vertex_code), stage(VK_SHADER_STAGE_FRAGMENT_BIT, fragment_code)});
  }

  /// Three floats for each vertex, and three vertices for each triangle. Returns red, green and blue for each
  /// pixel.
  std::string draw(VkBuffer vertices, std::uint32_t vertex_count, const VkDescriptorBufferInfo& storage) {
    const VkWriteDescriptorSet write{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set_, 0, 0, 1, kStorage, nullptr, &storage};
    vkUpdateDescriptorSets(device_->device, 1, &write, 0, nullptr);
    device_->submit([&](VkCommandBuffer commands) {
      begin_rendering(commands);
      vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
      vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1, &set_, 0, nullptr);
      const VkDeviceSize offset = 0;
      vkCmdBindVertexBuffers(commands, 0, 1, &vertices, &offset);
      vkCmdDraw(commands, vertex_count, 1, 0, 0);
      vkCmdEndRendering(commands);
      barrier(commands, color_, VK_IMAGE_LAYOUT_GENERAL);
      const VkBufferImageCopy all{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                  .imageExtent = {kSide, kSide, 1}};
      vkCmdCopyImageToBuffer(commands, color_.image, VK_IMAGE_LAYOUT_GENERAL, readback_, 1, &all);
      barrier(commands, color_, VK_IMAGE_LAYOUT_GENERAL);
    });
    check(vkQueueWaitIdle(device_->queue));
    std::string image;
    for (std::size_t red = 0; red < kImageBytes; red += 4) image.append(pixels_ + red, 3);
    return image;
  }

 private:
  static constexpr VkFormat kColorFormat = VK_FORMAT_R8G8B8A8_UNORM;
  static constexpr VkFormat kDepthFormat = VK_FORMAT_D16_UNORM;
  static constexpr VkDescriptorType kStorage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  static constexpr std::size_t kImageBytes = std::size_t{4} * kSide * kSide;
  static constexpr VkRect2D kArea{{0, 0}, {kSide, kSide}};

  struct Attachment {
    VkImage image;
    VkImageView view;
    VkImageSubresourceRange whole;
  };

  Attachment attachment(VkFormat format, VkImageUsageFlags usage, VkImageAspectFlags aspect) {
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = format,
                                 .extent = {kSide, kSide, 1},
                                 .mipLevels = 1,
                                 .arrayLayers = 1,
                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                 .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
    VkImage image = device_->make<VkImage>(vkCreateImage, vkDestroyImage, info);
    VkMemoryRequirements needs{};
    vkGetImageMemoryRequirements(device_->device, image, &needs);
    check(vkBindImageMemory(device_->device, image,
                            device_->allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0));
    const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = image,
                                     .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                     .format = format,
                                     .subresourceRange = {aspect, 0, 1, 0, 1}};
    return {image, device_->make<VkImageView>(vkCreateImageView, vkDestroyImageView, view),
            view.subresourceRange};
  }

  void create_readback() {
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = kImageBytes,
                                  .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    readback_ = device_->make<VkBuffer>(vkCreateBuffer, vkDestroyBuffer, info);
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device_->device, readback_, &needs);
    VkDeviceMemory memory =
        device_->allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    check(vkBindBufferMemory(device_->device, readback_, memory, 0));
    void* first = nullptr;
    check(vkMapMemory(device_->device, memory, 0, kImageBytes, 0, &first));
    pixels_ = static_cast<const char*>(first);
  }

  void create_descriptors() {
    const VkDescriptorSetLayoutBinding binding{0, kStorage, 1, VK_SHADER_STAGE_FRAGMENT_BIT};
    VkDescriptorSetLayout set_layout = device_->make<VkDescriptorSetLayout>(
        vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
        VkDescriptorSetLayoutCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 1,
                                        &binding});
    layout_ = device_->make<VkPipelineLayout>(
        vkCreatePipelineLayout, vkDestroyPipelineLayout,
        VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1,
                                   &set_layout});
    const VkDescriptorPoolSize size{kStorage, 1};
    VkDescriptorPool pool = device_->make<VkDescriptorPool>(
        vkCreateDescriptorPool, vkDestroyDescriptorPool,
        VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size});
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1,
                                           &set_layout};
    check(vkAllocateDescriptorSets(device_->device, &info, &set_));
  }

  VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits kind, std::span<const std::uint32_t> code) {
    const VkShaderModuleCreateInfo info{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                        code.size_bytes(), code.data()};
    return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            nullptr,
            0,
            kind,
            device_->make<VkShaderModule>(vkCreateShaderModule, vkDestroyShaderModule, info),
            "main"};
  }

  void create_pipeline(const std::array<VkPipelineShaderStageCreateInfo, 2>& stages) {
    const VkVertexInputBindingDescription binding{0, 3 * sizeof(float), VK_VERTEX_INPUT_RATE_VERTEX};
    const VkVertexInputAttributeDescription position{0, 0, VK_FORMAT_R32G32B32_SFLOAT, 0};
    const VkPipelineVertexInputStateCreateInfo input{
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, nullptr, 0, 1, &binding, 1, &position};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkViewport viewport{0, 0, kSide, kSide, 0, 1};
    const VkPipelineViewportStateCreateInfo viewports{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &kArea};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE,
        .depthCompareOp = VK_COMPARE_OP_LESS};
    const VkPipelineColorBlendAttachmentState opaque{.colorWriteMask = 0xf};
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &opaque};
    const VkPipelineRenderingCreateInfo formats{
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, nullptr, 0, 1, &kColorFormat, kDepthFormat};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .pNext = &formats,
                                            .stageCount = 2,
                                            .pStages = stages.data(),
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewports,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &samples,
                                            .pDepthStencilState = &depth,
                                            .pColorBlendState = &blend,
                                            .layout = layout_};
    const auto create = [](VkDevice device, const VkGraphicsPipelineCreateInfo* one, std::nullptr_t,
                           VkPipeline* made) {
      return vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, one, nullptr, made);
    };
    pipeline_ = device_->make<VkPipeline>(create, vkDestroyPipeline, info);
  }

  /// Orders everything, which is good enough for a few frames, and gives the image the general layout.
  static void barrier(VkCommandBuffer commands, const Attachment& target, VkImageLayout from) {
    constexpr VkAccessFlags kAny = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, kAny, kAny};
    const VkImageMemoryBarrier image{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     .srcAccessMask = kAny,
                                     .dstAccessMask = kAny,
                                     .oldLayout = from,
                                     .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                     .image = target.image,
                                     .subresourceRange = target.whole};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0,
                         nullptr, 1, &image);
  }

  void begin_rendering(VkCommandBuffer commands) const {
    const auto cleared = [&](const Attachment& target, VkClearValue value) {
      barrier(commands, target, VK_IMAGE_LAYOUT_UNDEFINED);
      return VkRenderingAttachmentInfo{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                       .imageView = target.view,
                                       .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                       .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                       .clearValue = value};
    };
    const VkRenderingAttachmentInfo color = cleared(color_, {});
    const VkRenderingAttachmentInfo depth = cleared(depth_, {.depthStencil = {1, 0}});
    const VkRenderingInfo info{VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, 0, kArea, 1, 0, 1, &color, &depth};
    vkCmdBeginRendering(commands, &info);
  }

  Device* device_;
  Attachment color_;
  Attachment depth_;
  VkBuffer readback_ = VK_NULL_HANDLE;
  const char* pixels_ = nullptr;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  VkPipeline pipeline_ = VK_NULL_HANDLE;
};
