#include "process.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <system_error>

namespace tessera::cli {
namespace {

sigset_t signalSet(std::initializer_list<int> signals) {
    sigset_t set;
    sigemptyset(&set);
    for (const int signal : signals) sigaddset(&set, signal);
    return set;
}

[[noreturn]] void execute(char* const* command) {
    execvp(command[0], command);
    const int error = errno;
    std::fprintf(stderr, "tessera: cannot run %s: %s\n", command[0], std::strerror(error));
    _exit(error == ENOENT ? kNotFound : kCannotExecute);
}

// A terminal signals its whole foreground group, the child included, except that it hangs up on the leader.
bool childHasItToo(const siginfo_t& signal) {
    return signal.si_code == SI_KERNEL && signal.si_signo != SIGHUP;
}

Ending waitFor(pid_t child, const sigset_t& watched) {
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t signal;
        if (sigwaitinfo(&watched, &signal) > 0 && signal.si_signo != SIGCHLD && !childHasItToo(signal))
            kill(child, signal.si_signo);
    }
    return WIFSIGNALED(status) ? Ending{128 + WTERMSIG(status), WTERMSIG(status)}
                               : Ending{WEXITSTATUS(status)};
}

}  // namespace

Ending runChild(char* const* command, const std::function<void(pid_t child)>& started) {
    const sigset_t watched =
        signalSet({SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH});
    sigset_t inheritedMask;
    sigprocmask(SIG_BLOCK, &watched, &inheritedMask);
    // While SIGCHLD is ignored, the kernel throws the child's status away.
    const auto inheritedAction = std::signal(SIGCHLD, SIG_DFL);

    const pid_t child = fork();
    if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
    if (child > 0) {
        std::signal(SIGPIPE, SIG_IGN);
        started(child);
        return waitFor(child, watched);
    }

    prctl(PR_SET_PDEATHSIG, SIGKILL);  // The one signal that cannot be passed on.
    std::signal(SIGCHLD, inheritedAction);
    sigprocmask(SIG_SETMASK, &inheritedMask, nullptr);
    execute(command);
}

void endAs(const Ending& ending) {
    if (ending.signal) {
        prctl(PR_SET_DUMPABLE, 0);  // A core of this process would overwrite the child's.
        std::signal(ending.signal, SIG_DFL);
        const sigset_t fatal = signalSet({ending.signal});
        sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
        std::raise(ending.signal);
    }
    std::exit(ending.status);
}

}  // namespace tessera::cli
