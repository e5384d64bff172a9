#include "gl/inspect/launcher.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

namespace tessera::gl::inspect {
namespace {

// Read once, since the program may change its environment later.
const sockaddr_un& launcherAddress() {
    static const sockaddr_un address = [] {
        sockaddr_un result{.sun_family = AF_UNIX};
        const char* path = secure_getenv(report::kSocketVariable);
        if (path && std::strlen(path) < sizeof result.sun_path)
            std::memcpy(result.sun_path, path, std::strlen(path));
        return result;
    }();
    return address;
}

bool exchange(int connection, std::string_view bytes, report::Request& answer) {
    const auto* address = reinterpret_cast<const sockaddr*>(&launcherAddress());
    if (TEMP_FAILURE_RETRY(connect(connection, address, sizeof(sockaddr_un))) != 0) return false;
    while (!bytes.empty()) {
        const ssize_t sent = TEMP_FAILURE_RETRY(send(connection, bytes.data(), bytes.size(), MSG_NOSIGNAL));
        if (sent < 0) return false;
        bytes.remove_prefix(sent);
    }
    // Unlike close(), this is heard even if another thread has forked meanwhile.
    shutdown(connection, SHUT_WR);
    return TEMP_FAILURE_RETRY(recv(connection, &answer, sizeof answer, MSG_WAITALL)) == sizeof answer;
}

}  // namespace

bool hasLauncher() { return launcherAddress().sun_path[0] != '\0'; }

report::Request sendToLauncher(std::string_view bytes) {
    if (!hasLauncher()) return {};
    const int programsError = errno;
    const int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    report::Request answer;
    if (connection >= 0) {
        if (!exchange(connection, bytes, answer)) answer = {};
        close(connection);
    }
    errno = programsError;
    return answer;
}

void endProcess() {
    // Not fflush(nullptr), which waits for any thread that is reading a stream.
    std::fflush(stdout);
    std::fflush(stderr);
    _exit(0);
}

}  // namespace tessera::gl::inspect
