cmake_minimum_required(VERSION 3.20)
project(tok LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

find_package(nlohmann_json 3.9 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
# 10.40 added the Alphabetic and White_Space properties.
pkg_check_modules(pcre2 REQUIRED IMPORTED_TARGET libpcre2-8>=10.40)

add_library(tokenizer STATIC
  src/added_tokens.cpp
  src/bpe.cpp
  src/normalizer.cpp
  src/pre_tokenizer.cpp
  src/regex.cpp
  src/tokenizer.cpp
  src/tokenizer_json.cpp
  src/trie.cpp
  src/unigram.cpp
  src/word_cache.cpp
  src/wordpiece.cpp)
target_link_libraries(tokenizer
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::pcre2 PkgConfig::utf8proc)

add_executable(tok src/main.cpp src/options.cpp)
target_link_libraries(tok PRIVATE tokenizer)
set_target_properties(tok PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
