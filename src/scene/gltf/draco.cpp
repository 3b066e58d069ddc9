#include "scene/gltf/draco.hpp"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

namespace tripod::scene::gltf {
namespace {

Component component_of(const draco::PointAttribute& attribute, Json where) {
  switch (attribute.data_type()) {
    case draco::DT_INT8: return Component::i8;
    case draco::DT_UINT8: return Component::u8;
    case draco::DT_INT16: return Component::i16;
    case draco::DT_UINT16: return Component::u16;
    case draco::DT_INT32: return Component::i32;
    case draco::DT_UINT32: return Component::u32;
    case draco::DT_FLOAT32: return Component::f32;
    default: where.refuse("the Draco attribute has a type that glTF does not allow");
  }
}

// Points `accessor` at the attribute's values, one for each point in turn.
Accessor unpack(const draco::PointCloud& cloud, Json id, Accessor accessor) {
  const draco::PointAttribute* attribute = cloud.GetAttributeByUniqueId(id.integer());
  if (!attribute) id.refuse("the Draco data has no attribute {}", id.integer());
  if (attribute->num_components() != accessor.width)
    id.refuse("the Draco attribute does not match its accessor's type");
  accessor.component = component_of(*attribute, id);
  accessor.count = cloud.num_points();
  accessor.stride = accessor.width * size_of(accessor.component);
  accessor.allowance->spend(accessor.count * accessor.stride, id);

  std::vector<std::byte> bytes(accessor.count * accessor.stride);
  for (draco::PointIndex point(0); point < cloud.num_points(); ++point) {
    const draco::AttributeValueIndex value = attribute->mapped_index(point);
    if (value.value() >= attribute->size()) id.refuse("the Draco data is corrupt");
    std::memcpy(&bytes[point.value() * accessor.stride], attribute->GetAddress(value), accessor.stride);
  }
  accessor.bytes = Blob(std::move(bytes));
  return accessor;
}

std::vector<std::uint32_t> triangles_of(const draco::Mesh& mesh) {
  std::vector<std::uint32_t> indices;
  indices.reserve(std::size_t{mesh.num_faces()} * 3);
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex point : mesh.face(face)) indices.push_back(point.value());
  }
  return indices;
}

// The points and faces that the stream says it has. The library allocates for them before it reads any.
std::uint64_t claimed_elements(draco::DecoderBuffer buffer) {
  draco::DracoHeader header{};
  draco::GeometryMetadata metadata;
  if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) return 0;
  if (header.flags & METADATA_FLAG_MASK) draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata);
  std::array<std::uint32_t, 2> counts{};
  if (header.encoder_type == draco::POINT_CLOUD) {
    buffer.Decode(counts.data());
    return counts[0];
  }
  if (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING) buffer.Advance(1);  // The kind of traversal.
  if (header.version_major < 2 || header.version_minor < 2) return 0;  // Laid out otherwise, and older than glTF's.
  for (std::uint32_t& count : counts) draco::DecodeVarint(&count, &buffer);
  return std::uint64_t{counts[0]} + counts[1];
}

std::unique_ptr<draco::PointCloud> decode(Bytes bytes, Json where, const Allowance& allowance) {
  constexpr std::uint64_t working_bytes_per_element = 48;
  draco::DecoderBuffer buffer;
  buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  try {
    allowance.spend(claimed_elements(buffer) * working_bytes_per_element, where);
    auto result = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
    if (result.ok()) return std::move(result).value();
    where.refuse("the Draco data is corrupt or truncated: {}", result.status().error_msg_string());
  } catch (const std::bad_alloc&) {
    where.refuse("the Draco data is corrupt, or too large for this machine's memory");
  } catch (const std::length_error&) {
    where.refuse("the Draco data is corrupt");
  }
}

}  // namespace

DracoMesh decode_draco(Json primitive, Json extension, const Accessors& accessors) {
  const auto cloud = decode(accessors.view_at(extension["bufferView"]).bytes, extension, accessors.allowance());
  DracoMesh result;
  if (const auto* mesh = dynamic_cast<const draco::Mesh*>(cloud.get())) {
    result.triangles = triangles_of(*mesh);
  }
  for (const auto& [name, reference] : primitive["attributes"].members()) {
    if (name.empty()) continue;
    if (const Json id = extension["attributes"][name]) {
      result.attributes.emplace(name, unpack(*cloud, id, accessors.shape_at(reference)));
    }
  }
  return result;
}

}  // namespace tripod::scene::gltf
