# glmnet's figures for a simulated table whose columns are y, weight, fold and then the items.
# Arguments: that table, a file of penalties, and the CSV file to write. It prints the seconds that
# cv.glmnet takes with its own defaults.
suppressMessages(library(glmnet))
paths <- commandArgs(TRUE)
data <- read.csv(paths[1])
x <- as.matrix(data[-(1:3)])
validate <- function(...) cv.glmnet(x, data$y, weights = data$weight, foldid = data$fold, family = "binomial", ...)
exact <- validate(lambda = scan(paths[2], quiet = TRUE), thresh = 1e-14, maxit = 1e7)
figures <- data.frame(penalty = exact$lambda, deviance = exact$cvm, se = exact$cvsd,
                      min = +(exact$lambda == exact$lambda.min), one_se = +(exact$lambda == exact$lambda.1se),
                      t(as.matrix(coef(exact$glmnet.fit))))
write.csv(signif(figures, 9), paths[3], row.names = FALSE)
cat(min(replicate(3, system.time(validate())[["elapsed"]])))
