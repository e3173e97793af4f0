// The JSON library is slow to compile, so only this file includes it.

#include "tokenizer_json.hpp"

#include <limits>
#include <nlohmann/json.hpp>

#include "error.hpp"
#include "unicode.hpp"

namespace tok {
namespace {

using Json = nlohmann::json;

Error unsupported(const std::string& feature) { return Error(feature + " is not supported"); }

// The format treats a null field like a missing one.
const Json* find_field(const Json& object, const char* name) {
  const auto found = object.find(name);
  return found == object.end() || found->is_null() ? nullptr : &*found;
}

template <typename Value>
Value field_or(const Json& object, const char* name, const Value& fallback) {
  const Json* field = find_field(object, name);
  return field != nullptr ? field->get<Value>() : fallback;
}

const std::string& as_text(const Json& json) { return json.get_ref<const std::string&>(); }
const Json::array_t& as_array(const Json& json) { return json.get_ref<const Json::array_t&>(); }

TokenId as_id(const Json& json) {
  if (!json.is_number_unsigned() ||
      json.get<std::uint64_t>() > std::numeric_limits<TokenId>::max()) {
    throw Error("a token id must be an unsigned 32-bit integer");
  }
  return json.get<TokenId>();
}

void reject_flag(const Json& object, const char* name) {
  if (field_or(object, name, false)) throw unsupported(name);
}

AddedToken read_added_token(const Json& json) {
  reject_flag(json, "single_word");
  return {.text = as_text(json.at("content")),
          .id = as_id(json.at("id")),
          .matches_normalized_text = json.at("normalized").get<bool>(),
          .strips_left = field_or(json, "lstrip", false),
          .strips_right = field_or(json, "rstrip", false)};
}

NormalizerSpec read_normalizer(const Json& json) {
  NormalizerSpec spec;
  const std::string& type = as_text(json.at("type"));
  if (type == "NFKC") {
    spec.kind = NormalizerKind::nfkc;
  } else if (type == "BertNormalizer") {
    spec.kind = NormalizerKind::bert;
    spec.clean_text = field_or(json, "clean_text", spec.clean_text);
    spec.isolate_ideographs = field_or(json, "handle_chinese_chars", spec.isolate_ideographs);
    spec.lowercase = field_or(json, "lowercase", spec.lowercase);
    spec.strip_accents = field_or(json, "strip_accents", spec.lowercase);
  } else {
    throw unsupported("the normalizer " + type);
  }
  return spec;
}

PrependScheme read_prepend_scheme(const Json& json) {
  // Older files have only add_prefix_space.
  const std::string implied = field_or(json, "add_prefix_space", true) ? "always" : "never";
  const std::string scheme = field_or(json, "prepend_scheme", implied);
  if (scheme == "always") return PrependScheme::always;
  if (scheme == "first") return PrependScheme::first;
  if (scheme == "never") return PrependScheme::never;
  throw unsupported("the prepend_scheme " + scheme);
}

PreTokenizerSpec read_pre_tokenizer(const Json& json) {
  PreTokenizerSpec spec;
  const std::string& type = as_text(json.at("type"));
  if (type == "Whitespace") {
    spec.kind = PreTokenizerKind::whitespace;
  } else if (type == "BertPreTokenizer") {
    spec.kind = PreTokenizerKind::bert;
  } else if (type == "ByteLevel") {
    spec.kind = PreTokenizerKind::byte_level;
    spec.add_prefix_space = field_or(json, "add_prefix_space", spec.add_prefix_space);
    spec.use_regex = field_or(json, "use_regex", spec.use_regex);
  } else if (type == "Metaspace") {
    spec.kind = PreTokenizerKind::metaspace;
    spec.space_marker = as_text(json.at("replacement"));
    if (count_characters(spec.space_marker) != 1) {
      throw Error("the Metaspace replacement must be one character");
    }
    spec.prepend_scheme = read_prepend_scheme(json);
    spec.split_at_marker = field_or(json, "split", spec.split_at_marker);
  } else {
    throw unsupported("the pre-tokenizer " + type);
  }
  return spec;
}

// BPE and WordPiece map tokens to ids, and name their unknown token by its text.
ModelSpec read_mapped_vocabulary(const Json& json, ModelKind kind) {
  ModelSpec spec;
  spec.kind = kind;
  const auto& ids = json.at("vocab").get_ref<const Json::object_t&>();
  spec.vocabulary.reserve(ids.size());
  for (const auto& [text, id] : ids) spec.vocabulary.push_back({text, as_id(id)});
  if (const Json* unknown = find_field(json, "unk_token")) {
    const auto found = ids.find(as_text(*unknown));
    if (found == ids.end()) throw Error("the unk_token is not in the vocabulary");
    spec.unknown_id = as_id(found->second);
  }
  return spec;
}

// Older files write "a b" and newer ones ["a", "b"].
std::pair<std::string, std::string> read_merge(const Json& json) {
  if (json.is_array() && json.size() == 2) return {as_text(json.at(0)), as_text(json.at(1))};
  const std::string& text = as_text(json);
  const std::size_t space = text.find(' ');
  if (space == std::string::npos) throw Error("the merge '" + text + "' is not a pair");
  return {text.substr(0, space), text.substr(space + 1)};
}

ModelSpec read_bpe(const Json& json) {
  reject_flag(json, "ignore_merges");
  if (field_or(json, "dropout", 0.0) != 0) throw unsupported("dropout");
  for (const char* affix : {"continuing_subword_prefix", "end_of_word_suffix"}) {
    if (!field_or(json, affix, std::string()).empty()) {
      throw unsupported(std::string("BPE with ") + affix);
    }
  }
  ModelSpec spec = read_mapped_vocabulary(json, ModelKind::bpe);
  for (const Json& merge : as_array(json.at("merges"))) spec.merges.push_back(read_merge(merge));
  spec.fuse_unknown = field_or(json, "fuse_unk", spec.fuse_unknown);
  spec.byte_fallback = field_or(json, "byte_fallback", spec.byte_fallback);
  return spec;
}

ModelSpec read_wordpiece(const Json& json) {
  ModelSpec spec = read_mapped_vocabulary(json, ModelKind::wordpiece);
  spec.continuation_prefix = field_or(json, "continuing_subword_prefix", spec.continuation_prefix);
  spec.max_word_characters = field_or(json, "max_input_chars_per_word", spec.max_word_characters);
  return spec;
}

ModelSpec read_unigram(const Json& json) {
  if (field_or(json, "byte_fallback", false)) throw unsupported("Unigram with byte_fallback");
  ModelSpec spec;
  spec.kind = ModelKind::unigram;
  for (const Json& entry : as_array(json.at("vocab"))) {
    spec.vocabulary.push_back({as_text(entry.at(0)), static_cast<TokenId>(spec.scores.size())});
    spec.scores.push_back(entry.at(1).get<double>());
  }
  if (const Json* unknown = find_field(json, "unk_id")) spec.unknown_id = as_id(*unknown);
  return spec;
}

// Older files leave the type out, but the fields give it away.
std::string model_type(const Json& json) {
  if (const Json* type = find_field(json, "type")) return as_text(*type);
  if (json.contains("merges")) return "BPE";
  if (json.contains("max_input_chars_per_word")) return "WordPiece";
  return json.at("vocab").is_array() ? "Unigram" : "WordLevel";
}

ModelSpec read_model(const Json& json) {
  const std::string type = model_type(json);
  if (type == "BPE") return read_bpe(json);
  if (type == "WordPiece") return read_wordpiece(json);
  if (type == "Unigram") return read_unigram(json);
  throw unsupported("the model " + type);
}

// The post-processor and the decoder are skipped: without special tokens neither changes the ids.
TokenizerSpec read_tokenizer(const Json& json) {
  for (const char* feature : {"truncation", "padding"}) {
    if (find_field(json, feature) != nullptr) throw unsupported(feature);
  }
  TokenizerSpec spec;
  spec.model = read_model(json.at("model"));
  if (const Json* tokens = find_field(json, "added_tokens")) {
    for (const Json& token : as_array(*tokens)) {
      spec.added_tokens.push_back(read_added_token(token));
    }
  }
  if (const Json* normalizer = find_field(json, "normalizer")) {
    spec.normalizer = read_normalizer(*normalizer);
  }
  const Json* pre_tokenizer = find_field(json, "pre_tokenizer");
  if (pre_tokenizer == nullptr) throw unsupported("a tokenizer without a pre-tokenizer");
  spec.pre_tokenizer = read_pre_tokenizer(*pre_tokenizer);
  return spec;
}

}  // namespace

TokenizerSpec read_tokenizer_json(std::istream& input) {
  try {
    return read_tokenizer(Json::parse(input));
  } catch (const Json::exception& error) {
    throw Error(std::string("not a valid tokenizer.json: ") + error.what());
  }
}

}  // namespace tok
