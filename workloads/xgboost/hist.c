// usage: hist LIBRARY OBJECTIVE SEED ROWS COLUMNS DEPTH
//
// Trains a model with XGBoost's `hist` method on a generated table, through whichever build of the
// library it is given. It prints a digest of the predictions, which every build must agree on.
#include <dlfcn.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xgboost/c_api.h>

enum { trees = 20, columns_that_matter = 8 };

static void* library;
static uint64_t random_state;

static void fail(const char* problem) {
  fprintf(stderr, "hist: %s\n", problem);
  exit(1);
}

static void* function_named(const char* name) {
  void* function = dlsym(library, name);
  if (function == NULL) fail(dlerror());
  return function;
}

#define LOADED(function) ((__typeof__(&(function)))function_named(#function))
#define CALL(function, ...) \
  if (LOADED(function)(__VA_ARGS__) != 0) fail(LOADED(XGBGetLastError)())

// From 0 up to 1.
static float uniform(void) {
  random_state = random_state * 6364136223846793005U + 1442695040888963407U;
  return (float)(random_state >> 40) / (1 << 24);
}

// Continuous, skewed and categorical columns in turn, and one in seven with gaps.
static float draw_cell(size_t column) {
  const float value = uniform();
  if (column % 7 == 6 && uniform() < 0.2F) return NAN;
  if (column % 3 == 2) return (float)(int)(value * 12) / 12;
  return column % 3 == 1 ? value * value * value : value;
}

static DMatrixHandle make_table(size_t rows, size_t columns, int is_binary) {
  float* cells = calloc(rows * columns, sizeof *cells);
  float* labels = calloc(rows, sizeof *labels);
  if (cells == NULL || labels == NULL) fail("out of memory");
  float weights[columns_that_matter];
  for (size_t column = 0; column < columns_that_matter; ++column)
    weights[column] = uniform() - 0.5F;
  for (size_t row = 0; row < rows; ++row) {
    float* cell = cells + row * columns;
    for (size_t column = 0; column < columns; ++column) cell[column] = draw_cell(column);
    float score = (cell[0] - 0.5F) * (cell[3] - 0.5F) + (uniform() - 0.5F) / 8;
    for (size_t column = 0; column < columns_that_matter; ++column) {
      if (!isnan(cell[column])) score += weights[column] * (cell[column] - 0.4F);
    }
    labels[row] = is_binary ? (float)(score > 0) : score;
  }
  DMatrixHandle table;
  CALL(XGDMatrixCreateFromMat, cells, rows, columns, NAN, &table);
  CALL(XGDMatrixSetFloatInfo, table, "label", labels, rows);
  free(cells);
  free(labels);
  return table;
}

static uint64_t digest_of_predictions(BoosterHandle booster, DMatrixHandle table) {
  bst_ulong count;
  const float* predictions;
  CALL(XGBoosterPredict, booster, table, 0, 0, 0, &count, &predictions);
  uint64_t digest = 0;
  for (bst_ulong row = 0; row < count; ++row) {
    uint32_t bits;
    memcpy(&bits, &predictions[row], sizeof bits);
    digest = digest * 1099511628211U + bits;
  }
  return digest;
}

int main(int argc, char** argv) {
  if (argc != 7) fail("usage: hist LIBRARY OBJECTIVE SEED ROWS COLUMNS DEPTH");
  const size_t rows = strtoul(argv[4], NULL, 10);
  const size_t columns = strtoul(argv[5], NULL, 10);
  if (rows == 0 || columns < columns_that_matter) fail("the table is too small");
  library = dlopen(argv[1], RTLD_NOW);
  if (library == NULL) fail(dlerror());
  random_state = strtoull(argv[3], NULL, 10);
  const int is_binary = strcmp(argv[2], "logistic") == 0;
  DMatrixHandle table = make_table(rows, columns, is_binary);

  BoosterHandle booster;
  CALL(XGBoosterCreate, &table, 1, &booster);
  CALL(XGBoosterSetParam, booster, "tree_method", "hist");
  CALL(XGBoosterSetParam, booster, "objective", is_binary ? "binary:logistic" : "reg:squarederror");
  CALL(XGBoosterSetParam, booster, "max_depth", argv[6]);
  CALL(XGBoosterSetParam, booster, "nthread", "1");
  for (int tree = 0; tree < trees; ++tree) CALL(XGBoosterUpdateOneIter, booster, tree, table);
  printf("%016llx\n", (unsigned long long)digest_of_predictions(booster, table));
  return 0;
}
