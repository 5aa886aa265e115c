#include "pim_model/language/hugging_face.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "kernels/toml_input.hpp"
#include "pim_model/model/rules.hpp"

namespace ksweep::pim {
namespace {

using Json = nlohmann::json;
using Names = std::initializer_list<const char*>;

class Configuration {
 public:
  explicit Configuration(std::string path) : path_(std::move(path)), whole_(parse()), keys_(&whole_) {
    // A model that also takes images has its language model in a part of its own.
    for (const char* part : {"text_config", "llm_config", "language_config"}) {
      if (whole_.contains(part) && whole_[part].is_object()) keys_ = &whole_[part];
    }
    if (find({"hidden_size", "n_embd", "n_embed", "d_model"}) == nullptr)
      fail("it has no hidden_size, so it is not the config.json of a language model");
  }
  Configuration(const Configuration&) = delete;
  Configuration& operator=(const Configuration&) = delete;

  [[noreturn]] void fail(std::string_view why) const { refuse_value("model", fmt::format("{}: {}", path_, why)); }
  const Json& keys() const { return *keys_; }
  bool is_nested() const { return keys_ != &whole_; }

  // Each of these takes the first of several names for one thing. A value of null counts as absent.
  const Json* find(Names names) const {
    for (const char* name : names) {
      if (keys_->contains(name) && !keys_->at(name).is_null()) return &keys_->at(name);
    }
    return nullptr;
  }
  int64_t size(Names names) const {
    constexpr double largest = 1e12;
    for (const char* name : names) {
      const Json* value = find({name});
      if (value == nullptr) continue;
      const double number = value->is_number() ? value->get<double>() : -1;
      if (number < 0 || number > largest || number != real(static_cast<int64_t>(number)))
        fail(fmt::format("{} must be one whole number, from 0 to {:g}", name, largest));
      return static_cast<int64_t>(number);
    }
    return 0;
  }
  bool flag(const char* name, bool otherwise) const {
    const Json* value = find({name});
    if (value != nullptr && !value->is_boolean()) fail(fmt::format("{} must be true or false", name));
    return value != nullptr ? value->get<bool>() : otherwise;
  }
  std::string text(Names names) const {
    const Json* value = find(names);
    return value != nullptr && value->is_string() ? value->get<std::string>() : "";
  }
  bool is_type(Names types) const { return std::ranges::count(types, text({"model_type"})) > 0; }
  bool is_gemma() const { return text({"model_type"}).starts_with("gemma"); }

 private:
  Json parse() const {
    constexpr uintmax_t most_bytes = 16 << 20;
    std::error_code absent;
    if (const auto bytes = std::filesystem::file_size(path_, absent); !absent && bytes > most_bytes)
      fail("it is larger than 16 MiB, so it is not a config.json");
    try {
      return Json::parse(plugin::read_text(path_), nullptr, true, true);
    } catch (const Json::exception& error) {
      const std::string_view message = error.what();
      fail(message.substr(message.find("] ") + 2));
    } catch (const plugin::Error& error) {
      refuse_value("model", error.what());
    }
  }

  std::string path_;
  Json whole_;
  const Json* keys_;
};

// Figures for such a model would be those of another one.
void refuse_other_layers(const Configuration& config) {
  const auto refuse_with = [&](Names keys, std::string_view kind) {
    for (const char* key : keys) {
      if (config.find({key}) != nullptr) config.fail(fmt::format("{} ({}) is not modelled", kind, key));
    }
  };
  refuse_with({"kv_lora_rank"}, "latent attention");
  refuse_with({"mamba_d_state", "ssm_state_size", "state_size", "linear_conv_kernel_dim"}, "a recurrent layer");
  refuse_with({"attention_chunk_size"}, "chunked attention");
  refuse_with({"block_configs"}, "a different shape for each layer");
  if (config.flag("is_encoder_decoder", false)) config.fail("an encoder (is_encoder_decoder) is not modelled");
  if (const int64_t width = config.size({"word_embed_proj_dim"}); width > 0 && width != config.size({"hidden_size"}))
    config.fail("a projection of the embeddings (word_embed_proj_dim) is not modelled");
}

// No key says so. Where the type is unknown, SiLU is taken to mean SwiGLU.
std::optional<bool> has_gate(const Configuration& config) {
  if (config.is_type({"opt", "gpt2", "gptj", "gpt_neox", "gpt_bigcode", "bloom", "falcon", "phi", "starcoder2"}))
    return false;
  if (config.is_gemma() || config.is_type({"llama", "mistral", "mixtral", "gpt_oss"})) return true;
  const auto activation = config.text({"hidden_act", "hidden_activation", "activation_function"});
  return activation == "silu" || activation.ends_with("glu") ? std::optional(true) : std::nullopt;
}

int64_t key_value_heads(const Configuration& config) {
  const bool has_one = config.flag("multi_query", config.is_type({"falcon", "gpt_bigcode"})) &&
                       !config.flag("new_decoder_architecture", false);
  const int64_t count =
      has_one ? 1 : config.size({"num_key_value_heads", "num_kv_heads", "n_head_kv", "multi_query_group_num"});
  if (count == 0 && config.is_nested())
    config.fail("its language model leaves num_key_value_heads to the defaults of its class; add that key");
  return count;
}

void read_window(const Configuration& config, Shape& shape) {
  if (const Json* types = config.find({"layer_types"})) {
    for (const Json& type : *types) {
      if (type == "sliding_attention") {
        ++shape.window_layers;
      } else if (type != "full_attention" && type != "attention") {
        config.fail("only full_attention and sliding_attention are modelled, and layer_types has others");
      }
    }
  } else if (config.find({"use_sliding_window"}) != nullptr) {
    const int64_t rest = std::max<int64_t>(0, shape.layers - config.size({"max_window_layers"}));
    shape.window_layers = config.flag("use_sliding_window", false) ? rest : 0;
  } else {
    // One layer in each period attends to the whole context.
    const int64_t usual = config.is_type({"gemma2"}) ? 2 : config.is_type({"gemma3_text"}) ? 6 : 0;
    const int64_t given = config.size({"sliding_window_pattern"});
    const int64_t period = given > 0 ? given : usual;
    shape.window_layers = shape.layers - (period > 0 ? shape.layers / period : 0);
  }
  shape.window = shape.window_layers > 0 ? config.size({"sliding_window"}) : 0;
  if (shape.window == 0 || shape.window_layers == shape.layers) shape.window_layers = 0;
}

void read_experts(const Configuration& config, Shape& shape) {
  const Names counts{"num_local_experts", "num_experts", "n_routed_experts"};
  if (config.find(counts) == nullptr) {
    for (const auto& item : config.keys().items()) {
      if (item.key().find("expert") != std::string::npos && item.value().is_number() && item.value() > 1)
        config.fail(fmt::format("its experts ({}) are described in a way that is not known", item.key()));
    }
  }
  shape.experts = config.size(counts);
  if (shape.experts == 0) return;
  shape.active_experts = config.size({"num_experts_per_tok", "experts_per_token"});
  shape.expert_feed_forward = config.size({"moe_intermediate_size"});
  const int64_t width = shape.expert_feed_forward > 0 ? shape.expert_feed_forward : shape.feed_forward;
  shape.shared_feed_forward = std::max(config.size({"shared_expert_intermediate_size", "shared_intermediate_size"}),
                                       product(config.size({"n_shared_experts", "num_shared_experts"}), width));
  if (config.size({"decoder_sparse_step", "moe_layer_freq", "interleave_moe_layer_step"}) > 1)
    config.fail("experts in every few layers are not read; give the shape as options, with --dense_layers");
  const Json* listed = config.find({"mlp_only_layers"});
  shape.dense_layers =
      config.size({"first_k_dense_replace"}) + (listed != nullptr ? static_cast<int64_t>(listed->size()) : 0);
}

}  // namespace

Shape read_hugging_face_config(const std::string& path) {
  const Configuration config(path);
  refuse_other_layers(config);
  Shape shape{.layers = config.size({"num_hidden_layers", "n_layer", "n_layers", "num_layers"}),
              .hidden = config.size({"hidden_size", "n_embd", "n_embed", "d_model"}),
              .feed_forward = config.size({"intermediate_size", "ffn_dim", "n_inner", "ffn_hidden_size"}),
              .heads = config.size({"num_attention_heads", "n_head", "n_heads"}),
              .kv_heads = key_value_heads(config),
              .vocabulary = config.size({"vocab_size"}),
              .gated = has_gate(config),
              .tied_embeddings = config.flag("tie_word_embeddings", !config.is_nested() || config.is_gemma()),
              .head_size = config.size({"head_dim"})};
  if (shape.feed_forward == 0 && config.is_type({"gpt2", "gptj", "gpt_bigcode", "bloom", "falcon"}))
    shape.feed_forward = 4 * shape.hidden;
  if (shape.head_size == 0 && config.is_gemma()) shape.head_size = 256;
  read_window(config, shape);
  read_experts(config, shape);
  return shape;
}

}  // namespace ksweep::pim
