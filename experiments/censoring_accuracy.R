# Prints the AUC, Brier score, Harrell's C, calibration slope and intercept of the risks in a file.
suppressMessages({
  library(survival)
  library(prodlim)
  library(riskRegression)
})
arguments <- commandArgs(trailingOnly = TRUE)
patients <- read.csv(arguments[1])
horizon <- as.numeric(arguments[2])

scored <- Score(list(patients$risk), Hist(years, dead) ~ 1, patients, times = horizon, null.model = FALSE,
                se.fit = FALSE)
concordant <- concordance(Surv(years, dead) ~ risk, patients, reverse = TRUE, ymax = horizon)

staying <- prodlim(Hist(years, dead) ~ 1, patients, reverse = TRUE)
event <- patients$dead == 1 & patients$years <= horizon
known <- event | patients$years >= horizon
weight <- known / stepfun(staying$time, c(1, staying$surv))(pmin(patients$years, horizon) - 1e-7)
log_odds <- qlogis(patients$risk)
slope <- glm(event ~ log_odds, quasibinomial, weights = weight)
shift <- glm(event ~ offset(log_odds), quasibinomial, weights = weight)

cat(format(c(scored$AUC$score$AUC, scored$Brier$score$Brier, concordant$concordance, coef(slope)[2],
             coef(shift)[1]), digits = 10))
