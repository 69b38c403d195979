#include "cli/command.h"

#include "worker/blas_files.h"
#include "worker/serve.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <unistd.h>

/* Signals become a descriptor to watch, so that stopping is an ordinary return. One that the caller
 * ignores, as nohup does, stays ignored. */
static int watch_for_stop(void)
{
    static const int STOPPING[] = {SIGINT, SIGTERM, SIGHUP, 0};
    sigset_t signals;
    sigemptyset(&signals);
    for (const int *number = STOPPING; *number != 0; number++) {
        struct sigaction action;
        if (sigaction(*number, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals, *number);
    }
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

static bool is_help(const char *argument)
{
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

static xo_status find_command(const char *name, const struct command **command)
{
    struct phrase names = {""};
    int index = 0;
    for (size_t i = 0; COMMANDS[i] != NULL; i++)
        phrase_join(&names, ", ", COMMANDS[i]->name);
    XO_TRY(choose_word("command", name, names.text, &index));
    *command = COMMANDS[index];
    return xo_ok();
}

static xo_status dispatch(char **arguments, struct invocation *invocation)
{
    if (arguments[0] == NULL) {
        print_overview(&invocation->err);
        return xo_fail(XO_BAD_INPUT, "name a command");
    }
    if (strcmp(arguments[0], "--version") == 0) {
        fprintf(invocation->out.out, "crossover %s\n", CROSSOVER_VERSION);
        return xo_ok();
    }
    bool wants_help = is_help(arguments[0]) || strcmp(arguments[0], "help") == 0;
    arguments += wants_help;
    if (arguments[0] == NULL) {
        print_overview(&invocation->out);
        return xo_ok();
    }
    const struct command *command = NULL;
    XO_TRY(find_command(arguments[0], &command));
    for (char **argument = arguments + 1; *argument != NULL && strcmp(*argument, "--") != 0;
         argument++)
        wants_help = wants_help || is_help(*argument);
    if (wants_help) {
        print_help(&invocation->out, command);
        return xo_ok();
    }
    XO_TRY(parse_arguments(command, arguments + 1, invocation));
    if (command->measures)
        invocation->stop_fd = watch_for_stop();
    for (size_t i = 0; i < invocation->flag_count; i++)
        if (strcmp(invocation->flags[i].name.text, "blas") == 0)
            XO_TRY(blas_files_add(&invocation->plugins, invocation->flags[i].value));
    /* After the signals are blocked, which any thread that a plug-in starts must inherit. */
    for (size_t i = 0; i < invocation->flag_count; i++)
        if (strcmp(invocation->flags[i].name.text, "plugin") == 0)
            XO_TRY(
                plugins_add(&invocation->plugins, invocation->flags[i].value, invocation->stop_fd));
    for (const struct command_mode *const *mode = COMMAND_MODES; *mode != NULL; mode++)
        if (strcmp((*mode)->command, command->name) == 0 && flag_value(invocation, (*mode)->flag))
            return (*mode)->run(invocation);
    return command->run(invocation);
}

/* A shell stops its script only if the command dies of the Ctrl-C, as a user's program would. */
static void die_of_interrupt(void)
{
    sigset_t interrupt;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    raise(SIGINT);
    sigprocmask(SIG_UNBLOCK, &interrupt, NULL);
}

static int exit_code(xo_status status, const struct invocation *invocation)
{
    const int stop_fd = invocation->stop_fd;
    struct signalfd_siginfo signal;
    if (stop_fd >= 0 && read(stop_fd, &signal, sizeof signal) == sizeof signal) {
        if (signal.ssi_signo == SIGINT && invocation->program != NULL)
            die_of_interrupt();
        return EXIT_SIGNALLED + (int)signal.ssi_signo;
    }
    if (status.code == XO_OK)
        return EXIT_DONE;
    return status.code == XO_BAD_INPUT ? EXIT_BAD_INPUT : (int)*invocation->failure_reason;
}

int main(int argc, char **argv)
{
    text_use_utf8();
    if (argc == 2 && strcmp(argv[1], WORKER_COMMAND) == 0)
        return serve_command();
    enum exit_reason failure_reason = EXIT_FAULT;
    struct invocation invocation = {.out = terminal_on(stdout),
                                    .err = terminal_on(stderr),
                                    .stop_fd = -1,
                                    .failure_reason = &failure_reason};
    sigprocmask(SIG_BLOCK, NULL, &invocation.inherited.blocked);
    /* A file that passes its size limit is then an error with a message, like a full disk. */
    invocation.inherited.on_file_too_large = signal(SIGXFSZ, SIG_IGN);
    xo_status status = dispatch(argv + 1, &invocation);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status.code == XO_OK)
        status = xo_fail(XO_ERROR, "cannot write the results: %s", strerror(errno));
    if (status.code != XO_OK)
        fprintf(stderr, "crossover: %s\n", status.message);
    free(invocation.words);
    free(invocation.flags);
    free(invocation.plugins.files);
    return exit_code(status, &invocation);
}
