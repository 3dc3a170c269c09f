#include "cli/program.h"

#include "base/text.h"
#include "cli/completion.h"
#include "cli/help.h"
#include "version.h"

#include <signal.h>
#include <string.h>

enum { MAX_COMMANDS = 32 };

/* Results that did not reach standard output are a failure, whatever else went well. */
static int flush_output(int status) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    if (status != EXIT_DONE)
        return status;
    complain("cannot write to standard output");
    return EXIT_FAILED;
}

int command_lead(const command *chosen, int argc, char **argv, struct farm *ranks) {
    static arguments given;
    given.ranks = ranks;
    lpcp_error error;
    bool parsed = arguments_parse(chosen, argc, argv, &given, &error);
    if (parsed && !flag_value(&given, "help"))
        return flush_output(chosen->run(&given));
    if (ranks)
        chosen->follow(ranks);
    if (!parsed)
        return report_failure(&error);
    print_command_help(chosen, &given);
    return flush_output(EXIT_DONE);
}

/* False if `option` is not a question about the program itself. */
static bool describe(const program *whole, const char *option, int count, char **words) {
    if (name_index((const char *[]){"help", "--help", "-h", NULL}, option) >= 0)
        print_overview(whole, stdout);
    else if (strcmp(option, "--version") == 0)
        printf("%s %s (%s)\n", PROGRAM_NAME, LPCP_VERSION, LPCP_COMMIT);
    else if (strcmp(option, "--manual-section") == 0)
        print_manual_section(whole);
    else if (strcmp(option, "--complete") == 0)
        print_completions(whole, count, words);
    else
        return false;
    return true;
}

int program_main(const program *whole, int argc, char **argv) {
    /* A file-size limit then fails the write, as a full disk does, instead of killing us. */
    signal(SIGXFSZ, SIG_IGN);
    if (argc < 2) {
        print_overview(whole, stderr);
        return EXIT_BAD_INPUT;
    }
    if (describe(whole, argv[1], argc - 2, argv + 2))
        return flush_output(EXIT_DONE);
    const char *names[MAX_COMMANDS + 1] = {0};
    for (int index = 0; index < MAX_COMMANDS && whole->commands[index]; index++)
        names[index] = whole->commands[index]->name;
    int index;
    lpcp_error error;
    if (!name_choose(names, argv[1], "command", &index, &error))
        return report_failure(&error);
    const command *chosen = whole->commands[index];
    return whole->execute ? whole->execute(chosen, argc - 1, argv + 1)
                          : command_lead(chosen, argc - 1, argv + 1, NULL);
}
