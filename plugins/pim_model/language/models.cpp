#include "pim_model/language/models.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <vector>

#include "pim_model/language/hugging_face.hpp"
#include "pim_model/parameter.hpp"

namespace ksweep::pim {
namespace {

struct BuiltInModel {
  std::string_view name;
  Shape shape;
};

// From each model's published configuration. The first is the default.
constexpr auto built_in_models = std::to_array<BuiltInModel>({
    // layers, hidden, feed_forward, heads, kv_heads, vocabulary, gated, tied_embeddings
    {"OPT-6.7B", {32, 4096, 16384, 32, 0, 50272, false, true}},
    {"OPT-125M", {12, 768, 3072, 12, 0, 50272, false, true}},
    {"OPT-30B", {48, 7168, 28672, 56, 0, 50272, false, true}},
    {"OPT-66B", {64, 9216, 36864, 72, 0, 50272, false, true}},
    {"Llama-2-7B", {32, 4096, 11008, 32, 0, 32000, true, false}},
    {"Llama-2-70B", {80, 8192, 28672, 64, 8, 32000, true, false}},
    {"Llama-3-8B", {32, 4096, 14336, 32, 8, 128256, true, false}},
    {"Llama-3-70B", {80, 8192, 28672, 64, 8, 128256, true, false}},
    {"Llama-3.1-8B", {32, 4096, 14336, 32, 8, 128256, true, false}},
    {"Llama-3.1-70B", {80, 8192, 28672, 64, 8, 128256, true, false}},
    {"Llama-3.1-405B", {126, 16384, 53248, 128, 8, 128256, true, false}},
    {"Qwen2.5-72B", {80, 8192, 29568, 64, 8, 152064, true, false}},
    // and then head_size, window, window_layers, experts, active_experts, expert_feed_forward
    {"Mistral-7B", {32, 4096, 14336, 32, 8, 32000, true, false, 0, 4096}},
    {"Mixtral-8x7B", {32, 4096, 14336, 32, 8, 32000, true, false, 0, 0, 0, 8, 2}},
    {"Qwen3-30B-A3B", {48, 2048, 6144, 32, 4, 151936, true, false, 128, 0, 0, 128, 8, 768}},
});

// "llama370b", for "meta-llama/Meta-Llama-3-70B-Instruct" and "llama3_70b". A dot stays, since OPT-6.7B is no OPT-67B.
std::string plain_name(std::string_view name) {
  std::string plain;
  for (const unsigned char letter : name.substr(name.rfind('/') + 1)) {
    if (letter != '-' && letter != '_' && letter != ' ') plain += static_cast<char>(std::tolower(letter));
  }
  if (plain.starts_with("meta")) plain.erase(0, 4);
  for (const std::string_view ending : {"hf", "v0.1", "instruct", "chat"}) {
    if (plain.ends_with(ending)) plain.resize(plain.size() - ending.size());
  }
  return plain;
}

const Shape* built_in_shape(const std::string& name) {
  if (name.empty()) return &built_in_models[0].shape;
  const auto wanted = plain_name(name);
  const auto* found = std::ranges::find(built_in_models, wanted, [](const auto& one) { return plain_name(one.name); });
  return found != built_in_models.end() ? &found->shape : nullptr;
}

// Empty if the name is not meant as a file or a model's folder.
std::string configuration_path(const std::string& name) {
  std::error_code absent;
  const auto inside = std::filesystem::path(name) / "config.json";
  if (!name.empty() && exists(inside, absent)) return inside;
  return name.ends_with(".json") || std::filesystem::is_regular_file(name, absent) ? name : "";
}

// The members of a shape by their place in `each`.
struct ShapeMembers {
  std::vector<int64_t*> sizes;
  std::vector<std::optional<bool>*> flags;

  explicit ShapeMembers(Shape& shape) { shape.each(*this); }
  void operator()(int64_t& size, const Parameter& /*about*/) { sizes.push_back(&size); }
  void operator()(std::optional<bool>& flag, const Parameter& /*about*/) { flags.push_back(&flag); }
};

Shape overridden(Shape model, Shape given) {
  const ShapeMembers from(model);
  const ShapeMembers to(given);
  for (size_t i = 0; i < to.sizes.size(); ++i) *to.sizes[i] = *to.sizes[i] > 0 ? *to.sizes[i] : *from.sizes[i];
  for (size_t i = 0; i < to.flags.size(); ++i) *to.flags[i] = to.flags[i]->has_value() ? *to.flags[i] : *from.flags[i];
  return given;
}

std::vector<std::string> missing_options(const Shape& shape) {
  std::vector<std::string> missing;
  if (shape.layers == 0) missing.emplace_back("--layers");
  if (shape.hidden == 0) missing.emplace_back("--hidden");
  if (shape.feed_forward == 0 && (shape.expert_feed_forward == 0 || shape.experts < 2 || shape.dense_layers > 0))
    missing.emplace_back("--feed_forward");
  if (shape.heads == 0) missing.emplace_back("--heads");
  if (shape.vocabulary == 0) missing.emplace_back("--vocabulary");
  if (!shape.gated.has_value()) missing.emplace_back("--gated");
  return missing;
}

[[noreturn]] void refuse_unknown(const std::string& name, const std::vector<std::string>& missing) {
  std::vector<std::string_view> names;
  for (const auto& model : built_in_models) names.push_back(model.name);
  std::ranges::sort(names);
  if (name.find(',') != std::string::npos)
    refuse_value("model", fmt::format("'{}' is not one model; repeat --model for each", name));
  refuse_value("model", fmt::format("unknown model '{}'; name its config.json, give {}, or choose from {}", name,
                                    fmt::join(missing, " "), fmt::join(names, ", ")));
}

void fill_defaults(Shape& shape) {
  if (shape.kv_heads == 0) shape.kv_heads = shape.heads;
  if (!divides(shape.kv_heads, shape.heads)) refuse_value("kv_heads", "it must divide --heads");
  if (shape.head_size == 0 && !divides(shape.heads, shape.hidden))
    refuse_value("heads", "it must divide --hidden, unless --head_size is given");
  if (shape.head_size == 0) shape.head_size = shape.hidden / shape.heads;

  if (shape.window == 0 && shape.window_layers > 0) refuse_value("window_layers", "it needs a --window");
  if (shape.window > 0 && shape.window_layers == 0) shape.window_layers = shape.layers;
  if (shape.window_layers > shape.layers) refuse_value("window_layers", "it must not exceed --layers");

  if (shape.dense_layers > shape.layers) refuse_value("dense_layers", "it must not exceed --layers");
  if (shape.experts == 0 && std::max({shape.active_experts, shape.expert_feed_forward, shape.shared_feed_forward}) > 0)
    refuse_value("experts", "it is needed with the other options of a mixture of experts");
  if (shape.experts < 2) {
    shape.dense_layers = shape.layers;
  } else if (shape.active_experts == 0 || shape.active_experts > shape.experts) {
    refuse_value("active_experts", "it must be from 1 to --experts");
  }
  if (shape.expert_feed_forward == 0) shape.expert_feed_forward = shape.feed_forward;
}

}  // namespace

Shape Models::shape_of(const std::string& name, const Shape& given) {
  if (!files_.contains(name)) {
    if (const auto path = configuration_path(name); !path.empty()) files_[name] = read_hugging_face_config(path);
  }
  const auto file = files_.find(name);
  const Shape* known = file != files_.end() ? &file->second : built_in_shape(name);
  Shape shape = overridden(known != nullptr ? *known : Shape{.gated = false}, given);
  if (const auto missing = missing_options(shape); !missing.empty()) {
    if (known == nullptr) refuse_unknown(name, missing);
    refuse_value("model", fmt::format("{} does not give the whole shape; add {}", name, fmt::join(missing, " ")));
  }
  fill_defaults(shape);
  return shape;
}

}  // namespace ksweep::pim
