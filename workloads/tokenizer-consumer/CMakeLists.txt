# A project that keeps PGO in its own release build. See docs/cmake.md.
cmake_minimum_required(VERSION 3.20)
project(tokenizer_consumer LANGUAGES CXX)

add_subdirectory(../tokenizer tokenizer)

add_subdirectory(../.. pgokit)  # or find_package(pgokit REQUIRED), or FetchContent
pgo_optimize(TARGET tok CONFIG ../tokenizer/pgo.toml)
