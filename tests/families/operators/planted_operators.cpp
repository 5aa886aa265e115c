// The operators in single-precision loops. The setting `mode` names faults and legal variants, joined with '+'.
#include <algorithm>
#include <cmath>
#include <ksweep/plugin.hpp>
#include <numbers>

namespace {

using namespace ksweep::plugin;
using Floats = std::vector<float>;

class Planted : public Backend {
 public:
  explicit Planted(const Settings& settings) : modes_('+' + settings.get("mode").value_or("") + '+') {}

  Description describe() override {
    Description description{"the host", "loops"};
    for (const std::string name : {"softmax", "layer_norm", "rms_norm", "attention"}) {
      std::vector<Option> options{{"pad_x"}, {"pad_y"}};
      if (name == "attention") options = {{"layout"}, {"diagonal"}};
      for (const char* ending : {"", "_f16", "_bf16"})
        description.functions.push_back({name + ending, "", is("plain") ? std::vector<Option>{} : options});
    }
    return description;
  }

  void run(const Call& call) override {
    type_ = &ksweep::element_type(call.abi().operands[0]->type);
    if (call.function().starts_with("attention")) return attention(call);
    const auto& x = call.operand("x");
    const auto& y = call.operand("y");
    for (int64_t i = 0; i < x.extents[0] - (is("skips-last-row") ? 1 : 0); ++i) {
      Floats row = load(x, i * (is("packed") ? x.extents[1] : x.strides[0]));
      if (call.function().starts_with("softmax")) {
        softmax(row);
      } else {
        norm(row, call);
      }
      store(y, i * y.strides[0], row);
    }
  }

 private:
  static constexpr size_t block = 1024;

  bool is(const std::string& mode) const { return modes_.find('+' + mode + '+') != std::string::npos; }
  float stored(float value) const {
    const auto rounded = static_cast<float>(type_->round(value));
    return flushes_ && std::abs(rounded) < type_->smallest_normal() ? 0 : rounded;
  }
  float maybe_stored(float value) const { return stores_ ? stored(value) : value; }
  // Adds as the mode says. The single-precision functions take half precision for their narrow sums.
  float add(float sum, float term) const {
    if (!has_narrow_sums_) return sum + term;
    return type_->part_bytes == 2 ? stored(sum + term)
                                  : static_cast<float>(static_cast<double>(ksweep::Float16(sum + term)));
  }
  // The fast one is off by up to 20 ulp, and takes the maximum off inside a fused multiply-add.
  float power(float logit, float offset) const {
    if (!is_fast_) return std::exp(logit - offset);
    constexpr float log2e = std::numbers::log2e_v<float>;
    return rough(std::exp2(std::fma(logit, log2e, -offset * log2e)));
  }
  float rough(float value) const {
    const auto ulps = static_cast<float>(std::bit_cast<uint32_t>(value) % 41) - 20;
    return is_fast_ && value != 1 ? value * (1 + ulps * 0x1p-23F) : value;
  }

  Floats load(const ksweep_operand& operand, int64_t at) const {
    std::vector<double> row(operand.extents[operand.rank - 1]);
    type_->load(static_cast<const std::byte*>(operand.data) + at * type_->bytes(), row.size(), row.data());
    return {row.begin(), row.end()};
  }
  void store(const ksweep_operand& operand, int64_t at, const Floats& row) const {
    std::vector<double> wide(row.size());
    if (!is("zeros"))
      std::ranges::transform(row, wide.begin(), [&](float value) { return flushes_ ? stored(value) : value; });
    type_->store(wide.data(), wide.size(), static_cast<std::byte*>(operand.data) + at * type_->bytes());
  }

  // The maximum that is subtracted, and the sum of the powers.
  std::pair<float, float> normaliser(Floats logits) const {
    if (is("pads-with-0")) logits.resize((logits.size() + 7) / 8 * 8);
    if (is("drops-tail") && logits.size() > 16) logits.resize(logits.size() / 16 * 16);
    if (is("one-block")) logits.resize(std::min(block, logits.size()));
    if (is("backwards")) std::ranges::reverse(logits);
    float maximum = is("max-from-0") || is("no-max") ? 0 : -INFINITY;
    float sum = 0;
    if (is("online") || is("no-rescaling")) {
      const bool rescales = is("online");
      for (const float logit : logits) {
        const float higher = std::max(maximum, logit);
        sum = (higher > maximum && rescales ? sum * power(maximum, higher) : sum) + maybe_stored(power(logit, higher));
        maximum = higher;
      }
      return {maximum, sum};
    }
    const size_t searched = is("no-max") ? 0 : is("max-of-one-block") ? std::min(block, logits.size()) : logits.size();
    for (size_t j = 0; j < searched; ++j) maximum = std::max(maximum, logits[j]);
    for (const float logit : logits) sum = add(sum, power(logit, maximum));
    return {maximum, sum};
  }

  void softmax(Floats& row) const {
    const auto [maximum, sum] = normaliser(row);
    for (float& value : row) value = maybe_stored(power(value, maximum)) * rough(1 / sum);
  }

  void norm(Floats& row, const Call& call) const {
    const bool is_centred = call.function().starts_with("layer");
    Floats terms = row;
    if (is("one-block")) terms.resize(std::min(block, terms.size()));
    if (is("backwards")) std::ranges::reverse(terms);
    const auto count = static_cast<float>(row.size());
    float mean = 0;
    float squares = 0;
    if (is("online") && is_centred) {
      for (size_t j = 0; j < terms.size(); ++j) {
        const float step = terms[j] - mean;
        mean += step / static_cast<float>(j + 1);
        squares += step * (terms[j] - mean);
      }
    } else {
      for (size_t j = 0; is_centred && j < terms.size(); ++j) mean = add(mean, terms[j]);
      mean /= count;
      const float centre = is("one-pass") ? 0 : mean;
      if (is("pads-with-0")) terms.resize((terms.size() + 7) / 8 * 8);
      for (const float term : terms) squares = add(squares, (term - centre) * (term - centre));
    }
    float variance = squares / (is("n-1") ? std::max(1.0F, count - 1) : count);
    if (is("one-pass")) variance -= mean * mean;
    const auto eps = static_cast<float>(is("no-eps") ? 0 : is("fixed-eps") ? 1e-5 : call.real("eps"));
    const float factor = rough(1 / (is("eps-outside") ? std::sqrt(variance) + eps : std::sqrt(variance + eps)));
    const Floats weight = load(call.operand("weight"), 0);
    const Floats bias = is_centred ? load(call.operand("bias"), 0) : Floats(row.size());
    for (size_t j = 0; j < row.size(); ++j) {
      const float normalised = is_fast_ ? std::fma(row[j], factor, -mean * factor) : (row[j] - mean) * factor;
      row[j] = maybe_stored(maybe_stored(normalised) * weight[j]) + bias[j];
    }
  }

  void attention(const Call& call) const {
    const auto& q = call.operand("q");
    const auto& k = call.operand("k");
    const auto place = [&](const ksweep_operand& operand, int64_t sequence, int64_t head, int64_t token) {
      if (is("packed"))
        return ((sequence * operand.extents[1] + head) * operand.extents[2] + token) * operand.extents[3];
      return sequence * operand.strides[0] + head * operand.strides[1] + token * operand.strides[2];
    };
    const int64_t queries = q.extents[2];
    const int64_t keys = k.extents[2];
    int64_t reach = call.text("diagonal") == "end" && !is("one-diagonal") ? keys - queries + 1 : 1;
    reach = call.text("causal") == "false" ? keys : reach + (is("sees-one-more") ? 1 : is("sees-one-less") ? -1 : 0);
    const auto scale = static_cast<float>(is("fixed-scale") ? 1 / std::sqrt(q.extents[3])
                                          : is("no-scale")  ? 1
                                                            : call.real("scale"));
    for (int64_t all = 0; all < q.extents[0] * q.extents[1]; ++all) {
      const auto [sequence, head] = std::div(all, q.extents[1]);
      const int64_t shared = is("interleaves-heads") ? head % k.extents[1] : head / call.integer("group");
      std::vector<Floats> key_rows;
      std::vector<Floats> value_rows;
      for (int64_t j = 0; j < keys; ++j) {
        key_rows.push_back(load(k, place(k, sequence, shared, j)));
        value_rows.push_back(load(call.operand("v"), place(k, sequence, shared, j)));
      }
      for (int64_t i = 0; i < queries - (is("skips-last-row") ? 1 : 0); ++i) {
        const auto seen = std::span(key_rows).first(std::min(keys, reach + i));
        store(call.operand("o"), place(q, sequence, head, i),
              attend(load(q, place(q, sequence, head, i)), scale, seen, value_rows));
      }
    }
  }

  Floats attend(Floats query, float scale, std::span<const Floats> keys, const std::vector<Floats>& values) const {
    for (float& value : query) value = maybe_stored(value * scale);
    const bool has_narrow_scores = is("narrow-scores");
    Floats scores;
    for (const Floats& key : keys) {
      float score = 0;
      for (size_t i = 0; i < key.size(); ++i) score += query[i] * key[i];
      scores.push_back(has_narrow_scores ? stored(score) : score);
    }
    const auto [maximum, sum] = normaliser(scores);
    const float early = is("normalises-first") ? 1 / sum : 1;
    Floats output(query.size());
    for (size_t j = 0; j < (is("one-block") ? std::min(block, scores.size()) : scores.size()); ++j) {
      const float weight = maybe_stored(power(scores[j], maximum) * early);
      for (size_t i = 0; i < output.size(); ++i) output[i] = add(output[i], weight * values[j][i]);
    }
    for (float& value : output) value *= rough(1 / (sum * early));
    return output;
  }

  std::string modes_;
  bool is_fast_ = is("fast");
  bool stores_ = is("stores");
  bool flushes_ = is("flushes");
  bool has_narrow_sums_ = is("narrow-sums");
  const ksweep::ElementType* type_ = nullptr;
};

}  // namespace

const ksweep_plugin* ksweep_plugin_entry() {
  static const Plugin<Planted> plugin("planted_operators", "operators with faults", {{"mode", "faults and variants"}});
  return plugin.abi();
}
