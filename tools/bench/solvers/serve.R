# Run the functions of jobs.R, as serve.py does those in Python.
script <- sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))
source(file.path(dirname(gsub("~+~", " ", script, fixed = TRUE)), "jobs.R"))
folder <- commandArgs(TRUE)[1]
invisible(compiler::enableJIT(0)) # the packages are compiled already
options(warn = -1) # the answers are judged, not the warnings

read <- function(name) {
  file <- file.path(folder, name)
  readBin(file, "double", file.size(file) / 8)
}

load_case <- quote({
  for (name in c("y", "folds", "lambdas", "l1_ratio")) assign(name, read(name))
  w <- if (length(read("weights"))) read("weights")
  intercept <- read("intercept") == 1
  is_kind <- read("is_kind") == 1
  words <- readLines(file.path(folder, "words"))
  model <- words[1]
  X <- matrix(read("X"), length(y), byrow = TRUE)
  if (length(is_kind)) {
    X <- setNames(as.data.frame(X), words[-1])
    X[is_kind] <- lapply(X[is_kind], factor)
    frame <- cbind(X, y = y)
  }
  answer <- NULL
  gc()
})

# The first use of a sparse matrix is slow, so get it over with.
invisible(as.matrix(diag(3) %*% glmnet(diag(3), 1:3)$beta))
packages <- c("base", "glmnet", "leaps", "pls")
versions <- sapply(packages, function(name) format(packageVersion(name)))
cat(paste(c("R", packages[-1]), versions, collapse = ", "), "\n")

input <- file("stdin", "r")
while (length(line <- readLines(input, 1))) {
  request <- strsplit(line, " ")[[1]]
  seconds <- 0
  if (request[1] == "load") {
    eval(load_case)
  } else if (request[1] == "save") {
    parts <- lapply(Filter(length, answer), as.matrix)
    writeBin(as.double(unlist(parts)), file.path(folder, "answer"))
  } else {
    used <- sum(proc.time()[1:2])
    start <- Sys.time()
    answer <- jobs[[request[1]]](as.numeric(request[2]))
    elapsed <- as.numeric(Sys.time()) - as.numeric(start)
    # R counts processor time only in whole milliseconds.
    seconds <- min(elapsed, sum(proc.time()[1:2]) - used + 0.002)
  }
  cat(seconds, "\n")
  flush(stdout())
}
