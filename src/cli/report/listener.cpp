#include "report/listener.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

namespace tessera::cli {
namespace {

constexpr int kForever = -1;
// Long enough for a wrapper such as xvfb-run to clean up after its command.
constexpr int kGraceMilliseconds = 2000;

int checked(int result) {
    if (result < 0) throw std::system_error(errno, std::generic_category(), "cannot listen to the program");
    return result;
}

}  // namespace

Listener::Descriptor::Descriptor(int number) : number_(checked(number)) {}

Listener::Descriptor::~Descriptor() { close(number_); }

Listener::Listener(const std::filesystem::path& socketPath, Session& session)
    : session_(session),
      socket_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)),
      stop_(eventfd(0, EFD_CLOEXEC)) {
    sockaddr_un address{.sun_family = AF_UNIX};
    if (socketPath.native().size() >= sizeof address.sun_path)
        throw std::runtime_error("TMPDIR is too long for a socket's path: " + socketPath.string());
    socketPath.native().copy(address.sun_path, sizeof address.sun_path);
    checked(bind(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address));
    checked(listen(socket_, SOMAXCONN));
}

Listener::~Listener() {
    eventfd_write(stop_, 1);
    if (thread_.joinable()) thread_.join();
}

void Listener::start(pid_t child) {
    thread_ = std::thread([this, child] { run(child); });
}

void Listener::run(pid_t child) {
    while (!session_.isOver()) {
        if (waitFor(socket_, kForever) == Wait::Stopped) return;
        try {
            serve(Descriptor(accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC)));
        } catch (const std::exception& error) {
            session_.fail(error.what());
        }
    }
    // Whoever calls from now on is refused at once, and goes on unwatched.
    shutdown(socket_, SHUT_RDWR);
    for (int waiting; (waiting = accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) close(waiting);
    for (const int signal : {SIGTERM, SIGKILL}) {
        if (waitFor(-1, kGraceMilliseconds) == Wait::Stopped) return;
        kill(child, signal);
    }
}

void Listener::serve(const Descriptor& connection) {
    std::string bytes;
    std::array<char, 1 << 16> buffer;
    for (ssize_t size = 1; size > 0;) {
        if (waitFor(connection, kForever) == Wait::Stopped) return;
        size = read(connection, buffer.data(), buffer.size());
        if (size > 0) bytes.append(buffer.data(), size);
    }
    ucred peer{};
    socklen_t peerSize = sizeof peer;
    checked(getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &peerSize));
    const report::Request answer = session_.receive(peer.pid, bytes);
    send(connection, &answer, sizeof answer, MSG_NOSIGNAL);
}

Listener::Wait Listener::waitFor(int descriptor, int milliseconds) const {
    std::array<pollfd, 2> watched{{{stop_, POLLIN}, {descriptor, POLLIN}}};
    if (TEMP_FAILURE_RETRY(poll(watched.data(), watched.size(), milliseconds)) == 0) return Wait::TimedOut;
    return watched[0].revents != 0 ? Wait::Stopped : Wait::Readable;
}

}  // namespace tessera::cli
