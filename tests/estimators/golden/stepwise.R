# Writes stepwise.json: small problems and what step() makes of them. Run `Rscript stepwise.R` here.
# Cells are short decimals, and derived columns are a formula that Python evaluates to the same bits.
set.seed(2017)

cases <- list(
  plain = list(),
  correlated = list(mixing = 0.9),
  bic = list(k = log(40)),
  lenient = list(k = 0.5, mixing = 0.7),
  noise = list(signal = 0, k = 8),
  weighted = list(weights = round(runif(40, 0.1, 5), 2), mixing = 0.5),
  zero_weights = list(weights = rep(c(1, 0, 2, 3), 10)),
  duplicate = list(derived = c(x7 = "x1", x9 = "x2", x10 = "x2", x4 = "-2 * x3")),
  constant = list(derived = c(x1 = "0 * x2 + 0.1", x6 = "0 * x2")),
  nearly_collinear = list(derived = c(x5 = "x1 + 1e-4 * x5", x8 = "x2 + 2e-6 * x8")),
  barely_independent = list(derived = c(x6 = "x1 + 2e-7 * x6")),
  barely_aliased = list(derived = c(x6 = "x1 + 5e-8 * x6", x9 = "x2 + 1e-9 * x9")),
  large_means = list(derived = c(x1 = "x1 + 1e5", x2 = "x2 + 1e9")),
  unequal_scales = list(derived = c(x1 = "1e-9 * x1", x3 = "1e9 * x3")),
  one_spare_row = list(n = 12),
  wide = list(n = 9, k = 7, directions = "forward"),
  added_back = list(mixing = 0.9, until = function(fits) any(fits$both$terms > 0)),
  changed_by_forward = list(mixing = 0.9, until = function(fits) {
    any(fits$backward$support != fits$`backward-forward`$support)
  })
)

search <- function(data, w, k, direction) {
  columns <- setdiff(names(data), "y")
  data$w <- w
  model <- function(terms) {
    do.call(lm, list(reformulate(c("1", terms), "y"), data, weights = quote(w)))
  }
  run <- function(start, scope, way) {
    step(model(start), reformulate(c("1", scope)), direction = way, k = k, trace = 0)
  }
  first <- sub("-.*", "", direction)
  fits <- list(run(if (first == "forward") NULL else columns, columns, first))
  if (first != direction) fits[[2]] <- run(NULL, labels(terms(fits[[1]])), "forward")
  fit <- fits[[length(fits)]]
  steps <- do.call(rbind, lapply(fits, function(one) one$anova))
  signed <- as.integer(sub(" x", "", steps$Step))
  slopes <- coef(fit)[columns]
  list(
    support = as.integer(columns %in% labels(terms(fit))),
    coef = unname(ifelse(is.na(slopes), 0, slopes)),
    intercept = unname(coef(fit)[1]),
    terms = ifelse(is.na(signed), 0, signed), # 0 is a start, -3 drops x3 and 3 adds it.
    aic = steps$AIC
  )
}

solve_case <- function(n = 40, p = 10, mixing = 0, signal = 1, k = 2, weights = rep(1, n),
                       derived = NULL, until = function(fits) TRUE,
                       directions = c("backward-forward", "backward", "forward", "both")) {
  repeat {
    x <- matrix(rnorm(n * p), n) %*% (diag(p) + mixing * matrix(rnorm(p * p), p))
    y <- round(5 + signal * x[, 1:5] %*% c(1, -0.7, 0.5, 0.3, 0.2) + rnorm(n), 2)
    x <- round(x, 2)
    data <- setNames(data.frame(x, y), c(paste0("x", 1:p), "y"))
    for (name in names(derived)) data[[name]] <- eval(str2lang(derived[[name]]), data)
    fits <- sapply(directions, search, data = data, w = weights, k = k, simplify = FALSE)
    if (until(fits)) break
  }
  list(x = c(t(x)), y = c(y), weights = weights, k = k, derived = as.list(derived), fits = fits)
}

json <- function(value) {
  if (is.character(value)) return(dQuote(value, FALSE))
  if (!is.list(value)) return(paste0("[", paste(sprintf("%.15g", value), collapse = ","), "]"))
  entries <- sprintf('"%s": %s', names(value), vapply(value, json, ""))
  paste0("{", paste(entries, collapse = ",\n"), "}")
}

results <- lapply(cases, function(case) do.call(solve_case, case))
writeLines(json(list(made_by = R.version.string, cases = results)), "stepwise.json")
