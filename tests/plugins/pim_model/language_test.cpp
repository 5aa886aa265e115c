#include <fmt/format.h>

#include "base/text.hpp"
#include "figures.hpp"

namespace ksweep::test {
namespace {

Record token_of(const std::string& arguments) { return modelled("--function pim_token " + arguments)[0]; }

Record token_of_config(const std::string& json, const std::string& arguments = "") {
  const Folder folder;
  folder.write("config.json", json);
  return token_of(fmt::format("--model {} {}", shell_quote((folder / "config.json").string()), arguments));
}

void check_same_figures(const Record& token, const std::string& arguments) {
  INFO(arguments, ": ", token["reason"]);
  REQUIRE(token["status"] == "estimated");
  CHECK(token["metrics"] == token_of(arguments)["metrics"]);
}

constexpr const char* llama_keys = R"("model_type": "llama", "hidden_size": 8192, "intermediate_size": 28672,
  "num_hidden_layers": 80, "num_attention_heads": 64, "num_key_value_heads": 8, "vocab_size": 128256,
  "hidden_act": "silu", "tie_word_embeddings": false, "rope_scaling": null)";

std::string llama_with(const std::string& more) { return fmt::format("{{{}{}}}", llama_keys, more); }

TEST_CASE("a built-in model has the number of weights that its makers state") {
  const std::map<std::string, double> billions{
      {"OPT-125M", 0.125},    {"OPT-6.7B", 6.7},       {"OPT-30B", 30},         {"OPT-66B", 66},
      {"Llama-2-7B", 6.74},   {"Llama-2-70B", 69},     {"Llama-3-8B", 8.03},    {"Llama-3-70B", 70.6},
      {"Llama-3.1-8B", 8.03}, {"Llama-3.1-70B", 70.6}, {"Llama-3.1-405B", 405}, {"Qwen2.5-72B", 72.7},
      {"Mistral-7B", 7.24},   {"Mixtral-8x7B", 46.7},  {"Qwen3-30B-A3B", 30.5}};
  std::string arguments = "--function pim_token --capacity_gib 512";
  for (const auto& [name, count] : billions) arguments += " --model " + name;
  auto expected = billions.begin();
  for (const auto& token : modelled(arguments))
    CHECK(metric(token, "weight_bytes") / 1e9 == doctest::Approx((expected++)->second).epsilon(0.015).scale(0));
  CHECK(expected == billions.end());
}

TEST_CASE("a name gives its own model's figures, however it is spelt") {
  const std::string shape =
      "--layers 80 --hidden 8192 --feed_forward 28672 --gated true --heads 64 --kv_heads 8 --vocabulary 128256";
  for (const std::string name : {"Llama-3-70B", "llama3_70b", "meta-llama/Meta-Llama-3-70B-Instruct"})
    check_same_figures(token_of("--model " + name), "--model mine " + shape);
  check_same_figures(token_of(""), "--model OPT-6.7B");
  CHECK(metric(token_of("--model Llama-3-70B --layers 40"), "attention_ns") ==
        near(metric(token_of("--model Llama-3-70B"), "attention_ns") / 2));
}

TEST_CASE("an unknown name is refused unless its whole shape is given") {
  const auto result = Folder().ksweep("run -b pim_model --function pim_token --model Llama-9");
  CHECK(result.status == 2);
  CHECK_CONTAINS(token_of("--model OPT-67B")["reason"], "unknown model 'OPT-67B'");
  CHECK_CONTAINS(token_of("--model mine --layers 2 --hidden 64 --heads 2")["reason"],
                 "give --feed_forward --vocabulary,");
  CHECK_CONTAINS(token_of("--model OPT-30B,OPT-66B")["reason"], "repeat --model");
}

TEST_CASE("a Hugging Face configuration gives its model's figures") {
  check_same_figures(token_of_config(llama_with("")), "--model Llama-3-70B");
  check_same_figures(token_of_config("\xEF\xBB\xBF" + llama_with(", \"sliding_window\": null\r\n")),
                     "--model Llama-3-70B");
  check_same_figures(token_of_config(fmt::format(R"({{"model_type": "llava", "text_config": {}}})", llama_with(""))),
                     "--model Llama-3-70B");
  check_same_figures(token_of_config(R"({"model_type": "opt", "hidden_size": 768, "ffn_dim": 3072, "vocab_size": 50272,
    "num_hidden_layers": 12, "num_attention_heads": 12, "word_embed_proj_dim": 768})"),
                     "--model OPT-125M");
  check_same_figures(token_of_config(R"({"model_type": "gpt2", "n_embd": 768, "n_inner": null, "n_layer": 12,
    "n_head": 12, "vocab_size": 50272})"),
                     "--model OPT-125M");
  check_same_figures(token_of_config(R"({"model_type": "falcon", "hidden_size": 768, "num_hidden_layers": 12,
    "num_attention_heads": 12, "num_kv_heads": 12, "multi_query": true, "vocab_size": 50272})"),
                     "--model OPT-125M --kv_heads 1");
  check_same_figures(token_of_config(R"({"model_type": "qwen3_moe", "hidden_size": 2048, "head_dim": 128,
    "intermediate_size": 6144, "moe_intermediate_size": 768, "num_experts": 128, "num_experts_per_tok": 8,
    "num_hidden_layers": 48, "num_attention_heads": 32, "num_key_value_heads": 4, "vocab_size": 151936,
    "hidden_act": "silu", "decoder_sparse_step": 1, "mlp_only_layers": [], "tie_word_embeddings": false})"),
                     "--model Qwen3-30B-A3B");

  const Folder folder;
  folder.write("config.json", llama_with(""));
  check_same_figures(token_of("--model " + shell_quote((folder / "").string())), "--model Llama-3-70B");
}

TEST_CASE("a configuration's windows and experts are read") {
  const std::map<std::string, std::string> options_by_keys{
      {R"("sliding_window": 256)", "--window 256"},
      {R"("sliding_window": 256, "use_sliding_window": false)", ""},
      {R"("sliding_window": 256, "sliding_window_pattern": 4)", "--window 256 --window_layers 60"},
      {R"("sliding_window": 256, "layer_types": ["sliding_attention", "full_attention"])",
       "--window 256 --window_layers 1"},
      {R"("n_routed_experts": 16, "num_experts_per_tok": 2, "moe_intermediate_size": 1024, "n_shared_experts": 2,
          "first_k_dense_replace": 3)",
       "--experts 16 --active_experts 2 --expert_feed_forward 1024 --shared_feed_forward 2048 --dense_layers 3"}};
  for (const auto& [keys, options] : options_by_keys)
    check_same_figures(token_of_config(llama_with(", " + keys)), "--model Llama-3-70B " + options);
}

TEST_CASE("a configuration that cannot be modelled is refused with the cause") {
  const std::map<std::string, std::string> reasons{
      {llama_with(R"(, "kv_lora_rank": 512)"), "latent attention (kv_lora_rank) is not modelled"},
      {llama_with(R"(, "layer_types": ["mamba"])"), "layer_types has others"},
      {llama_with(R"(, "moe_num_experts": 8)"), "its experts (moe_num_experts)"},
      {llama_with(R"(, "head_dim": "128")"), "head_dim must be one whole number"},
      {llama_with(",\n"), "config.json: parse error at line 4"},
      {R"({"hidden_size": 64, "num_attention_heads": 2, "vocab_size": 9})", "add --layers --feed_forward --gated"},
      {"[1]", "not the config.json of a language model"}};
  for (const auto& [json, reason] : reasons) CHECK_CONTAINS(token_of_config(json)["reason"], reason);
  CHECK_CONTAINS(token_of("--model absent.json")["reason"], "cannot read absent.json");
}

TEST_CASE("a mixture of experts runs the experts that its batch uses") {
  const auto gemv = [](int m, int k, int n) {
    return metric(modelled(fmt::format("--function pim_gemv --M {} --K {} --N {}", m, k, n))[0], "host_ns");
  };
  const auto feed_forward = [](int sequences) {
    double total = 0;
    const std::string products = "router,expert_up,expert_down,busy_expert_up,busy_expert_down,up,down";
    for (const auto& one : modelled(
             fmt::format("--function pim_token --model Mixtral-8x7B --sequences {} --product {}", sequences, products)))
      total += one["status"] == "estimated" ? metric(one, "host_ns") : 0;
    return total / 32;
  };
  const double expert = gemv(2 * 14336, 4096, 1) + gemv(4096, 14336, 1);
  CHECK(feed_forward(1) == near(gemv(8, 4096, 1) + 2 * expert));
  // Five tokens that choose 2 of 8 at random leave 8 * 0.75^5 = 1.9 unused.
  CHECK(feed_forward(5) == near(gemv(8, 4096, 5) + 6 * expert));
  CHECK(feed_forward(64) == near(gemv(8, 4096, 64) + 8 * expert));
  // PIM serves one vector at a time, so its time follows the tokens' choices.
  CHECK(metric(token_of("--model Mixtral-8x7B --sequences 5"), "feed_forward_ns") ==
        near(5 * metric(token_of("--model Mixtral-8x7B"), "feed_forward_ns")));
  CHECK_CONTAINS(token_of("--experts 4")["reason"], "--active_experts");
}

TEST_CASE("the cache has a width and a window of its own") {
  const auto usual = token_of("--model Llama-3-8B --context 4096");
  const auto wide = token_of("--model Llama-3-8B --context 4096 --cache_bits 16");
  CHECK(metric(usual, "cache_bytes") == 2 * 32 * 8 * 128 * 4096);
  CHECK(metric(wide, "cache_bytes") == 2 * metric(usual, "cache_bytes"));
  CHECK(metric(wide, "feed_forward_ns") == metric(usual, "feed_forward_ns"));
  CHECK(metric(wide, "attention_ns") ==
        metric(token_of("--model Llama-3-8B --context 4096 --weight_bits 16"), "attention_ns"));
  check_same_figures(token_of("--model Llama-3-8B --context 9000 --window 4096"), "--model Llama-3-8B --context 4096");

  const auto on_host = token_of("--model Llama-3-8B --context 4096 --attention_on host");
  CHECK(metric(on_host, "attention_ns") == near(metric(usual, "cache_bytes") / 120));
  CHECK(metric(on_host, "pim_ns") ==
        near(metric(usual, "pim_ns") - metric(usual, "attention_ns") + metric(on_host, "attention_ns")));
}

TEST_CASE("tokens per second count the whole batch") {
  const auto token = token_of("--sequences 4");
  CHECK(metric(token, "tokens_per_second") == near(4e9 / metric(token, "pim_ns")));
  CHECK(metric(token, "host_tokens_per_second") == near(4e9 / metric(token, "host_ns")));
}

TEST_CASE("a model that does not fit gets no figures") {
  const auto large = token_of("--model Llama-3.1-405B");
  CHECK(large["status"] == "unsupported");
  CHECK_CONTAINS(large["reason"], "does not fit in 128 GiB (--capacity_gib): its weights take 378 GiB");
  // The weights take 6.19 GiB, and each sequence's cache 0.25.
  CHECK(token_of("--capacity_gib 7 --sequences 3")["status"] == "estimated");
  CHECK(token_of("--capacity_gib 7 --sequences 4")["status"] == "unsupported");
  CHECK(token_of("--capacity_gib 7 --sequences 3 --block_size 32")["status"] == "unsupported");
  CHECK(std::isnan(metric(token_of("--capacity_gib 7 --crossover_up_to 99"), "host_wins_at_batch")));
}

}  // namespace
}  // namespace ksweep::test
