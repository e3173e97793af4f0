#include "options.hpp"

#include "error.hpp"

namespace tok {
namespace {

NormalizerKind parse_normalizer(const std::string& name) {
  if (name == "none") return NormalizerKind::none;
  if (name == "nfkc") return NormalizerKind::nfkc;
  if (name == "bert") return NormalizerKind::bert;
  throw UsageError("unknown normalizer '" + name + "'");
}

PreTokenizerKind parse_pre_tokenizer(const std::string& name) {
  if (name == "whitespace") return PreTokenizerKind::whitespace;
  if (name == "bert") return PreTokenizerKind::bert;
  if (name == "byte-level") return PreTokenizerKind::byte_level;
  if (name == "metaspace") return PreTokenizerKind::metaspace;
  throw UsageError("unknown pre-tokenizer '" + name + "'");
}

ModelChoice parse_model(const std::string& name) {
  if (name == "bpe") return {.kind = ModelKind::bpe, .cache_words = true};
  if (name == "bpe-no-cache") return {.kind = ModelKind::bpe, .cache_words = false};
  if (name == "wordpiece") return {.kind = ModelKind::wordpiece, .cache_words = false};
  if (name == "unigram") return {.kind = ModelKind::unigram, .cache_words = false};
  throw UsageError("unknown model '" + name + "'");
}

}  // namespace

Options parse_options(std::span<char* const> arguments) {
  Options options;
  for (std::size_t next = 0; next < arguments.size();) {
    const std::string argument = arguments[next++];
    const auto take_value = [&] {
      if (next == arguments.size()) throw UsageError(argument + " needs a value");
      return arguments[next++];
    };
    if (argument == "--help") {
      options.show_help = true;
      return options;
    }
    if (argument == "--tokenizer") {
      options.tokenizer_path = take_value();
    } else if (argument == "--normalizer") {
      options.normalizer = parse_normalizer(take_value());
    } else if (argument == "--pre-tokenizer") {
      options.pre_tokenizer = parse_pre_tokenizer(take_value());
    } else if (argument == "--model") {
      options.model = parse_model(take_value());
    } else if (argument.starts_with('-') || !options.input_path.empty()) {
      throw UsageError("unexpected argument '" + argument + "'");
    } else {
      options.input_path = argument;
    }
  }
  if (options.tokenizer_path.empty()) throw UsageError("--tokenizer is required");
  if (options.input_path.empty()) throw UsageError("an input file is required");
  return options;
}

void apply_options(const Options& options, TokenizerSpec& spec) {
  if (options.normalizer) spec.normalizer.kind = *options.normalizer;
  if (options.pre_tokenizer) spec.pre_tokenizer.kind = *options.pre_tokenizer;
  if (options.model) {
    if (options.model->kind != spec.model.kind) {
      throw Error("the vocabulary is for another model than the one --model names");
    }
    spec.model.cache_words = options.model->cache_words;
  }
}

}  // namespace tok
