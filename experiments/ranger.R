# Permutation importance by ranger, for the benchmarks.
# Arguments: a CSV of items, then labels y1..., then `fold`; trees; threads; the CSV to write.
# Each fold is left out in turn; rows of fold 0 never are. It prints the seconds spent in ranger.
suppressMessages(library(ranger))
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1])
labels <- grep("^y", names(table), value = TRUE)
items <- as.matrix(table[grep("^x", names(table))])
folds <- if (any(table$fold > 0)) sort(unique(table$fold)) else 1
seconds <- system.time(
  scores <- do.call(rbind, lapply(folds, function(fold) {
    train <- table$fold != fold
    t(sapply(labels, function(label) {
      ranger(
        x = items[train, ], y = factor(table[train, label]), importance = "permutation", write.forest = FALSE,
        num.trees = as.integer(arguments[2]), num.threads = as.integer(arguments[3]), seed = 1, verbose = FALSE
      )$variable.importance
    }))
  }))
)[["elapsed"]]
write.csv(scores, arguments[4], row.names = FALSE)
cat(seconds)
