/* The exported header. It has to be C99 and C++ at once, and quiet under every warning. */
#include "export/export.h"

#include "base/memory.h"
#include "export/c_text.h"
#include "ops/fft_classes.h"
#include "print/wording.h"
#include "store/manifest.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

/* In the templates, '@' stands for the prefix and '$' for the same in capitals. */
static const char TYPES[] = "\n#if defined(__GNUC__)\n"
                            "#define $_FUNCTION static inline __attribute__((unused))\n"
                            "#else\n"
                            "#define $_FUNCTION static inline\n"
                            "#endif\n"
                            "\n"
                            "typedef enum { $_UNMEASURED, $_CPU, $_GPU } @_side;\n"
                            "\n"
                            "typedef struct {\n"
                            "    @_side side;\n"
                            "    int threads;         /* 0 unless the side is the CPU */\n"
                            "    const char *backend; /* both are empty where it is unmeasured */\n"
                            "    const char *setting;\n"
                            "} @_choice;\n"
                            "\n"
                            "$_FUNCTION @_choice @_unmeasured(void)\n"
                            "{\n"
                            "    const @_choice choice = {$_UNMEASURED, 0, \"\", \"\"};\n"
                            "    return choice;\n"
                            "}\n";

static const char SEARCH_BY_N[] =
    "\ntypedef struct {\n"
    "    int64_t from, to;\n"
    "    @_choice choice;\n"
    "} @_span;\n"
    "\n"
    "$_FUNCTION @_choice @_find(const @_span *at, int count, int64_t n)\n"
    "{\n"
    "    for (; count > 1; count -= count / 2)\n"
    "        at += at[count / 2].from <= n ? count / 2 : 0;\n"
    "    return at->from <= n && n <= at->to ? at->choice : @_unmeasured();\n"
    "}\n";

static const char SEARCH_BY_N_AND_P[] =
    "\ntypedef struct {\n"
    "    int64_t p_from, p_to, from, to;\n"
    "    @_choice choice;\n"
    "} @_cell;\n"
    "\n"
    "$_FUNCTION @_choice @_find2(const @_cell *at, int count, int64_t n, int64_t p)\n"
    "{\n"
    "    for (; count > 1; count -= count / 2) {\n"
    "        const @_cell *half = at + count / 2;\n"
    "        at = half->p_to < p || (half->p_from <= p && half->from <= n) ? half : at;\n"
    "    }\n"
    "    if (at->p_from <= p && p <= at->p_to && at->from <= n && n <= at->to)\n"
    "        return at->choice;\n"
    "    return @_unmeasured();\n"
    "}\n";

static const char CLASS_START[] =
    "/* The class of an FFT's length, or `least` if that is higher. */\n"
    "$_FUNCTION int @_classify(int64_t length, int least)\n"
    "{\n"
    "    uint64_t n = length > 0 ? length & INT64_MAX : 1;\n";

/* The table of lengths has a bit for each n below its end that 2, 3 and 5 do not divide. Those are
 * 8 of every 30, and n * 4 / 15 numbers them. */
enum { TABLE_END = 1 << 16, TABLE_WORDS = TABLE_END * 4 / 15 / 64 + 1, WORDS_PER_LINE = 4 };

struct header {
    FILE *out;
    const struct export_subject *subject;
    struct phrase capitals;
};

static void put(const struct header *header, const char *template)
{
    for (; *template != '\0'; template ++) {
        if (*template == '@' || *template == '$')
            fputs(*template == '@' ? header->subject->prefix : header->capitals.text, header->out);
        else
            fputc(*template, header->out);
    }
}

static const char *manifest_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text != NULL ? text : "unknown";
}

static void write_libraries(FILE *out, const json_t *manifest)
{
    const char *name = NULL;
    json_t *facts = NULL;
    json_object_foreach(json_object_get(manifest, "libraries"), name,
                        facts) if (json_object_get(facts, "version") != NULL)
        write_c_remark(
            out, phrase_of("%s: %s", backend_title(name), manifest_text(facts, "version")).text);
}

static void write_introduction(FILE *out, const struct export_subject *subject)
{
    const json_t *manifest = subject->manifest, *warnings = json_object_get(manifest, "warnings");
    const struct machine machine = manifest_machine(manifest);
    fputs("/* CPU or GPU? Written by `crossover export`, and true of this machine alone:\n\n", out);
    write_c_remark(out, machine.label[0] ? phrase_of("Run: %s", machine.label).text : "");
    write_c_remark(out, phrase_of("CPU: %s", cpu_words(&machine).text).text);
    write_c_remark(out, phrase_of("GPU: %s", gpu_words(&machine).text).text);
    write_libraries(out, manifest);
    write_c_remark(out,
                   phrase_of("Measured %s by crossover %s.", manifest_text(manifest, "created"),
                             manifest_text(manifest, "tool_version"))
                       .text);
    for (size_t i = 0; i < json_array_size(warnings); i++)
        if (json_is_string(json_array_get(warnings, i)))
            write_c_remark(out, phrase_of("When this was measured: %s",
                                          json_string_value(json_array_get(warnings, i)))
                                    .text);
    if (subject->is_unfinished)
        write_c_remark(out, "The run is unfinished, so its verdicts may change.");
    if (subject->backends.text[0] != '\0')
        write_c_remark(out, phrase_of("Limited to: %s.", subject->backends.text).text);
    write_c_remark(out, own_code_words(subject->curves).text);
    fputs("\n   The GPU gets the sizes at which it clearly wins; a tie goes to the CPU. A size is\n"
          "   unmeasured outside the range that was swept for its class. Set-up is not counted.\n"
          "*/\n",
          out);
}

static void write_machine(const struct header *header)
{
    const struct machine machine = manifest_machine(header->subject->manifest);
    const char *const macros[][2] = {
        {"LABEL", machine.label}, {"CPU_NAME", machine.cpu}, {"GPU_NAME", machine.gpu}};
    for (size_t i = 0; i < COUNT_OF(macros); i++) {
        put(header, phrase_of("#define $_%s ", macros[i][0]).text);
        write_c_string(header->out, macros[i][1]);
        fputc('\n', header->out);
    }
    put(header, phrase_of("#define $_CPU_COUNT %d\n#define $_GPU_IS_RECORDED %d\n",
                          machine.cpu_count, machine.is_gpu_recorded)
                    .text);
}

static void write_length_table(FILE *out)
{
    uint64_t words[TABLE_WORDS] = {0};
    for (int n = 1; n < TABLE_END; n += 2)
        if (n % 3 != 0 && n % 5 != 0 && fft_class_of(n) < FFT_LARGE_PRIME)
            words[n * 4 / 15 / 64] |= (uint64_t)1 << (n * 4 / 15 % 64);
    fprintf(
        out,
        "    /* Of the numbers that 2, 3 and 5 do not divide, those with no factor above %d. */\n"
        "    static const uint64_t is_medium[] = {",
        FFT_CLASSES[FFT_MEDIUM_PRIME].largest_factor);
    for (int i = 0; i < TABLE_WORDS; i++)
        fprintf(out, "%s0x%016" PRIx64 "U,", i % WORDS_PER_LINE == 0 ? "\n        " : " ",
                words[i]);
    fputs("\n    };\n", out);
}

static void write_return(FILE *out, const char *condition, int size_class)
{
    fprintf(out, "    if (%s)\n        return least > %d ? least : %d; /* %s */\n", condition,
            size_class, size_class, FFT_CLASSES[size_class].name);
}

/* Dividing by constants is quick, and a table stands in for the many larger primes. Classes above
 * `highest` have no span, so they need not be told apart. */
static void write_classifier(const struct header *header, int highest)
{
    static const int PRIMES[] = {2, 3, 5, 7, 11, 13, INT_MAX};
    FILE *out = header->out;
    fputc('\n', out);
    put(header, CLASS_START);
    if (highest >= FFT_MEDIUM_PRIME)
        write_length_table(out);
    fputs("#if defined(__GNUC__)\n    n >>= __builtin_ctzll(n);\n#endif\n", out);
    const int *prime = PRIMES;
    for (int size_class = 0; size_class <= highest && size_class < FFT_MEDIUM_PRIME; size_class++) {
        for (; *prime <= FFT_CLASSES[size_class].largest_factor; prime++)
            fprintf(out, "    while (n %% %d == 0)\n        n /= %d;\n", *prime, *prime);
        write_return(out, "n == 1", size_class);
    }
    if (highest >= FFT_MEDIUM_PRIME) {
        fprintf(out,
                "    for (unsigned factor = %d; factor <= %d && n >= %d; factor += 2)\n"
                "        while (n %% factor == 0)\n"
                "            n /= factor;\n",
                FFT_CLASSES[FFT_SMALL_PRIME].largest_factor + 2,
                FFT_CLASSES[FFT_MEDIUM_PRIME].largest_factor, TABLE_END);
        write_return(
            out,
            phrase_of("n < %d && (is_medium[n * 4 / 15 / 64] >> (n * 4 / 15 %% 64) & 1)", TABLE_END)
                .text,
            FFT_MEDIUM_PRIME);
    }
    fprintf(out, "    return %d; /* any other */\n}\n", FFT_LARGE_PRIME);
}

static void write_helpers(const struct header *header)
{
    const struct decisions *decisions = &header->subject->decisions;
    bool has_variables[3] = {false};
    int highest_class = -1;
    for (const struct decision *decision = decisions->items;
         decision < decisions->items + decisions->count; decision++) {
        has_variables[decision->variable_count] = true;
        if (decision->classing == CLASSING_FFT && decision->span_count > 0 &&
            decision->spans[decision->span_count - 1].size_class > highest_class)
            highest_class = decision->spans[decision->span_count - 1].size_class;
    }
    put(header, TYPES);
    put(header, has_variables[1] ? SEARCH_BY_N : "");
    put(header, has_variables[2] ? SEARCH_BY_N_AND_P : "");
    if (highest_class >= 0)
        write_classifier(header, highest_class);
}

static void write_choice(const struct header *header, const struct measurement *choice)
{
    put(header, choice->side == XO_GPU ? "{$_GPU" : "{$_CPU");
    fprintf(header->out, ", %d, ", threads_of(choice));
    write_c_string(header->out, choice->backend);
    fputs(", ", header->out);
    write_c_string(header->out, choice->setting);
    fputc('}', header->out);
}

static void write_table(const struct header *header, const struct decision *decision,
                        const struct span *spans, size_t count)
{
    const bool is_map = decision->variable_count == 2;
    put(header, is_map ? "    static const @_cell" : "    static const @_span");
    if (decision->classing == CLASSING_FFT)
        fprintf(header->out, " class%d[] = { /* %s */\n", spans->size_class,
                FFT_CLASSES[spans->size_class].name);
    else
        fputs(" spans[] = {\n", header->out);
    for (const struct span *span = spans; span < spans + count; span++) {
        fputs("        {", header->out);
        if (is_map)
            fprintf(header->out, "%" PRId64 ", %" PRId64 ", ", span->size2_from, span->size2_to);
        fprintf(header->out, "%" PRId64 ", %" PRId64 ", ", span->size_from, span->size_to);
        write_choice(header, span->choice);
        fputs("},\n", header->out);
    }
    fputs("    };\n", header->out);
}

static struct phrase search_text(const struct decision *decision, const char *table, size_t count)
{
    const bool is_map = decision->variable_count == 2;
    return phrase_of("return @_find%s(%s, %zu, n%s);\n", is_map ? "2" : "", table, count,
                     is_map ? ", p" : "");
}

static void write_search_by_class(const struct header *header, const struct decision *decision)
{
    size_t counts[FFT_CLASS_COUNT] = {0};
    for (size_t i = 0; i < decision->span_count; i++)
        counts[decision->spans[i].size_class]++;
    for (size_t i = 0; i < decision->span_count; i += counts[decision->spans[i].size_class])
        write_table(header, decision, &decision->spans[i], counts[decision->spans[i].size_class]);
    struct phrase size_class = phrase_of("%d", decision->least_class);
    if (decision->size2_has_class)
        size_class = phrase_of("@_classify(p, %s)", size_class.text);
    if (decision->size_has_class)
        size_class = phrase_of("@_classify(n, %s)", size_class.text);
    put(header, phrase_of("    switch (%s) {\n", size_class.text).text);
    for (int i = 0; i < FFT_CLASS_COUNT; i++)
        if (counts[i] > 0)
            put(header,
                phrase_of("    case %d:\n        %s", i,
                          search_text(decision, phrase_of("class%d", i).text, counts[i]).text)
                    .text);
    put(header, "    default:\n        return @_unmeasured();\n    }\n");
}

static void write_body(const struct header *header, const struct decision *decision)
{
    static const char *const UNUSED[] = {"", "    (void)n;\n", "    (void)n;\n    (void)p;\n"};
    if (decision->span_count == 0) {
        put(header, UNUSED[decision->variable_count]);
        put(header, "    return @_unmeasured();\n");
    } else if (decision->variable_count == 0) {
        put(header, "    const @_choice choice = ");
        write_choice(header, decision->spans[0].choice);
        put(header, ";\n    return choice;\n");
    } else if (decision->classing == CLASSING_FFT) {
        write_search_by_class(header, decision);
    } else {
        write_table(header, decision, decision->spans, decision->span_count);
        put(header, "    ");
        put(header, search_text(decision, "spans", decision->span_count).text);
    }
}

static void write_function(const struct header *header, const struct decision *decision)
{
    static const char *const PARAMETERS[] = {"void", "int64_t n", "int64_t n, int64_t p"};
    const struct race_key *key = decision_key(decision);
    FILE *out = header->out;
    fputs("\n/*\n", out);
    write_c_remark(
        out,
        phrase_of("[%s] %s, %s.", key->sweep, map_words(key).text, scenario_words(key).text).text);
    write_c_remark(out, includes_words(key).text);
    if (decision->classing == CLASSING_OPAQUE)
        write_c_remark(out, "Its size classes cannot be reproduced here, so only the very sizes "
                            "that were measured have an answer.");
    put(header, phrase_of("*/\n$_FUNCTION @_choice @_%s(%s)\n{\n", decision->name,
                          PARAMETERS[decision->variable_count])
                    .text);
    write_body(header, decision);
    fputs("}\n", out);
}

void write_export_header(FILE *out, const struct export_subject *subject)
{
    char *body = NULL;
    size_t bytes = 0;
    struct header header = {required(open_memstream(&body, &bytes)), subject,
                            phrase_of("%s", subject->prefix)};
    for (char *at = header.capitals.text; *at != '\0'; at++)
        *at = (char)(*at >= 'a' && *at <= 'z' ? *at - 'a' + 'A' : *at);
    write_machine(&header);
    write_helpers(&header);
    for (size_t i = 0; i < subject->decisions.count; i++)
        write_function(&header, &subject->decisions.items[i]);
    fclose(header.out);

    /* Two headers with one prefix must clash, and not leave the first to answer for both. */
    const struct phrase guard =
        phrase_of("%s_%016" PRIX64 "_H", header.capitals.text, text_hash(0, required(body)));
    write_introduction(out, subject);
    fprintf(out, "#ifndef %s\n#define %s\n\n#include <stdint.h>\n\n%s\n#endif\n", guard.text,
            guard.text, body);
    free(body);
}
