#include "tools/common/yaml_tree.hpp"

#include <fmt/format.h>
#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <sstream>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "formats/text_file.hpp"
#include "space/value.hpp"

namespace ksweep {
namespace {

using Form = YamlNode::Form;

constexpr size_t most_values = 1'000'000;
constexpr size_t most_keys = 1000;
constexpr size_t deepest = 64;
// Far beyond any memory, and small enough that sums of a few cannot overflow.
constexpr int64_t largest_integer = int64_t{1} << 48U;

bool is_scalar(const YamlNode& node) { return node.form == Form::plain || node.form == Form::quoted; }

// Pairs up a mapping's keys and values. As in Tensile, the last of two equal keys counts.
void pair_up(YamlNode& mapping) {
  auto parts = std::exchange(mapping.children, {});
  std::vector<YamlNode> merged;
  const auto put = [&](YamlNode value) {
    if (mapping.children.size() == most_keys)
      throw UsageError(value.place, fmt::format("a mapping has more than {} keys, the limit", with_commas(most_keys)));
    YamlNode& entry = mapping[value.key];
    value.repeats_key = entry.form != Form::empty;
    entry = std::move(value);
  };
  for (size_t i = 0; i + 1 < parts.size(); i += 2) {
    if (!is_scalar(parts[i])) throw UsageError(parts[i].place, "a key must be a word");
    YamlNode& value = parts[i + 1];
    value.key = parts[i].text;
    value.place = parts[i].place;
    if (value.key != "<<") {
      put(std::move(value));
    } else if (value.form == Form::list) {
      std::ranges::move(value.children, std::back_inserter(merged));
    } else {
      merged.push_back(std::move(value));
    }
  }
  for (const auto& source : merged) {
    for (const auto& entry : source.entries("what << merges")) {
      if (std::ranges::count(mapping.children, entry.key, &YamlNode::key) == 0) put(entry);
    }
  }
}

class TreeBuilder : public YAML::EventHandler {
 public:
  explicit TreeBuilder(std::string path) : path_(std::move(path)) {}

  std::string place_of(const YAML::Mark& mark) const {
    return path_.empty() ? "" : fmt::format("{}:{}", path_, mark.line + 1);
  }
  YamlNode take_document() { return std::exchange(document_, {}); }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    open(Form::empty, mark, anchor);
    close();
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    open(tag == "!" ? Form::quoted : Form::plain, mark, anchor);
    open_.back().first.text = text;
    close();
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (!anchored_.contains(anchor)) throw UsageError(place_of(mark), "the alias refers to a value that holds it");
    charge(anchored_[anchor], open_.size(), place_of(mark));
    open_.emplace_back(anchored_[anchor], YAML::NullAnchor);
    close();
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Form::list, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Form::mapping, mark, anchor);
  }
  void OnMapEnd() override {
    pair_up(open_.back().first);
    close();
  }

 private:
  // Every copy is counted before it is made, since a few aliases can stand for billions of values.
  void charge(const YamlNode& node, size_t depth, const std::string& place) {
    values_ += 1 + (node.key.size() + node.text.size()) / sizeof node;
    if (values_ > most_values) {
      throw UsageError(place, fmt::format("with its aliases written out the file has more than {} values, the limit",
                                          with_commas(most_values)));
    }
    if (depth > deepest) throw UsageError(place, fmt::format("values are nested over {} deep, the limit", deepest));
    for (const auto& child : node.children) charge(child, depth + 1, place);
  }

  void open(Form form, const YAML::Mark& mark, YAML::anchor_t anchor) {
    const YamlNode& node = open_.emplace_back(YamlNode{form, place_of(mark)}, anchor).first;
    charge(node, open_.size(), node.place);
  }

  void close() {
    auto [node, anchor] = std::move(open_.back());
    open_.pop_back();
    if (anchor != YAML::NullAnchor) {
      charge(node, open_.size(), node.place);
      anchored_[anchor] = node;
    }
    (open_.empty() ? document_ : open_.back().first.children.emplace_back()) = std::move(node);
  }

  std::string path_;
  std::vector<std::pair<YamlNode, YAML::anchor_t>> open_;
  std::map<YAML::anchor_t, YamlNode> anchored_;
  YamlNode document_;
  size_t values_ = 0;
};

// Causes of a syntax error that an editor does not show.
std::string_view hint_for(std::string_view text) {
  if (text.find("\n\t") != std::string_view::npos) return "; a line is indented with a tab, where YAML needs spaces";
  return text.find("\u00A0") != std::string_view::npos ? "; the file has a no-break space, where YAML needs a plain one"
                                                       : "";
}

void emit(const YamlNode& node, YAML::Emitter& out) {
  switch (node.form) {
    case Form::empty: out << YAML::Null; break;
    case Form::plain: out << node.text; break;
    case Form::quoted: out << YAML::DoubleQuoted << node.text; break;
    case Form::list:
      out << (std::ranges::any_of(node.children, is_scalar) ? YAML::Flow : YAML::Block) << YAML::BeginSeq;
      for (const auto& item : node.children) emit(item, out);
      out << YAML::EndSeq;
      break;
    case Form::mapping:
      out << YAML::BeginMap;
      for (const auto& entry : node.children) emit(entry, out << entry.key);
      out << YAML::EndMap;
  }
}

}  // namespace

const std::vector<YamlNode>& YamlNode::items(std::string_view what) const {
  if (form != Form::list && form != Form::empty) throw UsageError(place, fmt::format("{} must be a list", what));
  return children;
}

const std::vector<YamlNode>& YamlNode::entries(std::string_view what) const {
  if (form != Form::mapping && form != Form::empty)
    throw UsageError(place, fmt::format("{} must be a mapping, with lines such as 'Key: value'", what));
  return children;
}

const std::string& YamlNode::word() const {
  if (!is_scalar(*this)) throw UsageError(place, fmt::format("{} must have one value", key));
  return text;
}

bool YamlNode::flag() const {
  const auto is = [&](std::string_view spelling) { return same_letters(word(), spelling); };
  if (is("true") || is("yes") || is("on") || is("1")) return true;
  if (is("false") || is("no") || is("off") || is("0")) return false;
  throw UsageError(place, fmt::format("{} must be True or False, not '{}'", key, text));
}

int64_t YamlNode::integer(std::string_view what, int64_t least) const {
  try {
    if (!is_scalar(*this)) throw UsageError("an integer is needed here");
    const int64_t value = parse_integer(text);
    if (value < least) throw UsageError(fmt::format("{} is less than {}", text, least));
    if (value > largest_integer) throw UsageError(fmt::format("{} is too large", text));
    return value;
  } catch (const UsageError& error) {
    throw UsageError(place, fmt::format("{}: {}", what, error.what()));
  }
}

const YamlNode* YamlNode::find(std::string_view name) const {
  const auto found = std::ranges::find(children, name, &YamlNode::key);
  return found == children.end() || found->form == Form::empty ? nullptr : &*found;
}

bool YamlNode::flag_at(std::string_view name, bool otherwise) const {
  const YamlNode* entry = find(name);
  return entry != nullptr ? entry->flag() : otherwise;
}

YamlNode& YamlNode::operator[](const std::string& name) {
  entries(key.empty() ? "this" : key);
  form = Form::mapping;
  const auto found = std::ranges::find(children, name, &YamlNode::key);
  return found != children.end() ? *found : children.emplace_back(YamlNode{Form::empty, place, name});
}

YamlNode read_yaml(const std::string& path) { return parse_yaml(read_text_file(path), path); }

YamlNode parse_yaml(std::string text, const std::string& path) {
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');  // yaml-cpp takes no lone CR
  // LLVM's reader, which hipTensor uses, takes a key's list on the next line without any indentation.
  boost::replace_all(text, "\n[", "\n [");
  std::istringstream stream(text);
  TreeBuilder builder(path);
  try {
    YAML::Parser parser(stream);
    parser.HandleNextDocument(builder);
    YamlNode document = builder.take_document();
    document.place = path;
    parser.HandleNextDocument(builder);
    if (const YamlNode more = builder.take_document(); more.form != Form::empty)
      throw UsageError(more.place, "a second YAML document starts here; check the indentation, or split the file");
    return document;
  } catch (const YAML::Exception& error) {
    throw UsageError(builder.place_of(error.mark),
                     fmt::format("this is not valid YAML: {}{}", error.msg, hint_for(text)));
  }
}

std::string yaml_text(const YamlNode& document) {
  YAML::Emitter out;
  emit(document, out);
  return fmt::format("{}\n", out.c_str());
}

}  // namespace ksweep
