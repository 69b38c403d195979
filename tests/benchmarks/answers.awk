# The judge behind `answers`.

FILENAME ~ /clock.csv$/ { target(field("what"), field("seconds") + 0, "<=", field("limit") + 0, "") }

# Five runs. A run's crossover is its last change to the GPU.
FILENAME ~ /thresholds.csv$/ && field("crossover") != "" && field("winner_above") == "gpu" {
    run = substr(FILENAME, length(FILENAME) - length("/thresholds.csv"), 1)
    curve = field("op") " " field("data") " " field("backend")
    curves[curve]
    fitted[curve, run] = field("crossover") + 0
    from[curve, run] = field("crossover_low") + 0; to[curve, run] = field("crossover_high") + 0
}

FILENAME ~ /(default|full)-[a-z]*\/speedup.csv$/ {
    question = field("op") " " field("shape") " " field("backend")
    if (field("sweep") != "ask" || field("backend") !~ /^(plain|best)$/) next
    verdict = sprintf("%s %.3gx", field("winner"), field("speedup"))
    if (FILENAME ~ /default-[a-z]*\/speedup.csv$/) { side[question] = field("winner"); shown[question] = verdict }
    else target(question ": sides that differ from --full", side[question] != field("winner"), "<=", 0,
                shown[question] " and " verdict)
    next
}

FILENAME ~ /speedup.csv$/ && field("winner") != "unmeasured" {
    curve = field("op") " " field("data") " " field("backend")
    size = field("size") + 0; winner = field("winner")
    if (winner == "cpu" || winner == "gpu") {
        if ((curve, size) in seen && seen[curve, size] != winner) flips[curve " at " size]
        seen[curve, size] = winner
    }
    widths[++width_count] = 100 * (sqrt(field("speedup_high") / field("speedup_low")) - 1)
}

FILENAME ~ /measurements.csv$/ && field("status") == "ok" {
    problem = field("op") " " field("shape"); time = field("time_s") + 0
    how = FILENAME ~ /scanned-[a-z]*\/measurements.csv$/ ? "scanned" : "searched"
    problems[problem]
    times[how, problem, field("setting")] = time
    if (!((how, problem) in best) || time < times[how, problem, best[how, problem]])
        best[how, problem] = field("setting")
}

function judge_crossovers(curve,    run, count, sizes, middle, worst, off, list) {
    for (run = 1; run <= 5; run++) {
        if ((curve, run) in fitted) sizes[++count] = fitted[curve, run]
        list = list " " ((curve, run) in fitted ? sprintf("%.0f (%.0f-%.0f)", fitted[curve, run], from[curve, run], to[curve, run]) : "none")
    }
    middle = median(sizes, count)
    for (run = 1; run <= 5; run++) {
        off = (curve, run) in fitted ? 100 * (fitted[curve, run] / middle - 1) : 100
        if (off < 0) off = -off
        if (off > worst) worst = off
        intervals++
        holding += (curve, run) in fitted && from[curve, run] <= middle && middle <= to[curve, run]
    }
    target(curve ": % from the median", worst + 0, "<=", 10, list)
}

END {
    for (curve in curves) judge_crossovers(curve)
    if (intervals > 0) target("% of intervals that hold the median", 100 * holding / intervals, ">=", 80, "")
    if (width_count > 0) {
        for (flip in flips) { flip_count++; flip_list = flip_list flip "; " }
        target("sizes that are cpu in one run and gpu in another", flip_count + 0, "<=", 0, flip_list)
        target("the median interval of a speed-up, in % either way", median(widths, width_count), "<=", 10, "")
    }
    # Both times are the scan's, so that only the choice is judged.
    for (problem in problems) {
        chosen = best["searched", problem]; fastest = best["scanned", problem]
        target(problem ": the chosen threads over the best of all counts",
               times["scanned", problem, chosen] / times["scanned", problem, fastest], "<=", 1.1, chosen " and " fastest)
    }
    exit missed > 0
}
