# The nested steps of `tcm-diag crossval` with glm, for crossval_speed.py. Items must be categorical.
# Rscript crossval_speed.R FILE OUTCOME FOLDS REPEATS CORES
# It omits Firth's estimates and every table but the summary, so it has less to do than tcm-diag.
arguments <- commandArgs(trailingOnly = TRUE)
patients <- read.csv(arguments[1], colClasses = "factor")
y <- patients[[arguments[2]]] == "1"
patients[[arguments[2]]] <- NULL

screen_p <- function(answers, y) {
  counts <- table(droplevels(answers), y)
  if (nrow(counts) < 2) return(1)
  test <- suppressWarnings(chisq.test(counts, correct = FALSE))
  if (min(test$expected) < 1) fisher.test(counts)$p.value else test$p.value
}

stepwise <- function(train, candidates) {
  logit <- function(items) suppressWarnings(glm(reformulate(c("1", items), "y"), binomial, train))
  lr_p <- function(small, large) pchisq(small$deviance - large$deviance, large$rank - small$rank, lower.tail = FALSE)
  kept <- character()
  model <- logit(kept)
  repeat {
    outside <- setdiff(candidates, kept)
    larger <- lapply(outside, function(item) logit(c(kept, item)))
    p <- vapply(larger, lr_p, 0, small = model)
    if (!length(p) || min(p) >= 0.05) return(model)
    kept <- c(kept, outside[which.min(p)])
    model <- larger[[which.min(p)]]
    while (length(kept) > 1) {
      smaller <- lapply(head(kept, -1), function(item) logit(setdiff(kept, item)))
      p <- vapply(smaller, lr_p, 0, large = model)
      if (max(p) <= 0.10) break
      kept <- kept[-which.max(p)]
      model <- smaller[[which.max(p)]]
    }
  }
}

youden_cutoff <- function(y, scores) {
  cutoffs <- sort(unique(scores))
  youden <- vapply(cutoffs, function(at) mean(scores[y] >= at) - mean(scores[!y] >= at), 0)
  cutoffs[which.max(youden)] - 1e-9
}

fit_and_test <- function(test) {
  train <- patients[-test, ]
  candidates <- names(which(vapply(train, screen_p, 0, y = y[-test]) < 0.10))
  model <- stepwise(cbind(train, y = y[-test]), candidates)
  score <- predict(model, patients[test, ], type = "response")
  data.frame(truth = y[test], score, diagnosed = score >= youden_cutoff(y[-test], fitted(model)))
}

figures <- function(tested) with(tested, c(
  accuracy = mean(diagnosed == truth), sensitivity = mean(diagnosed[truth]), specificity = mean(!diagnosed[!truth]),
  auc = (mean(rank(score)[truth]) - (sum(truth) + 1) / 2) / sum(!truth)
))

cluster <- parallel::makeCluster(as.integer(arguments[5]))
parallel::clusterExport(cluster, c("patients", "y", "screen_p", "stepwise", "youden_cutoff"))

leave_one_out <- function() {
  # As in tcm-diag, one fit serves all the patients who are alike.
  kind <- do.call(paste, cbind(patients, y))
  tested <- parallel::parLapplyLB(cluster, which(!duplicated(kind)), fit_and_test)
  figures(do.call(rbind, tested)[match(kind, unique(kind)), ])
}

k_fold <- function(folds) {
  tests <- unlist(lapply(seq_len(as.integer(arguments[4])), function(seed) {
    set.seed(seed)
    split(order(y, runif(length(y))), rep_len(seq_len(folds), length(y)))
  }), recursive = FALSE)
  rowMeans(sapply(parallel::parLapplyLB(cluster, tests, fit_and_test), figures))
}

schemes <- strsplit(arguments[3], ",")[[1]]
results <- sapply(schemes, function(name) if (name == "loo") leave_one_out() else k_fold(as.integer(name)))
parallel::stopCluster(cluster)
write.csv(data.frame(folds = schemes, t(results)), row.names = FALSE)
