// Windows on Weston, and on a tiny compositor that lets a test see exactly what was committed.
#include <fcntl.h>
#include <sys/socket.h>
#include <wayland-client.h>
#include <wayland-egl.h>
#include <wayland-server.h>

#include <array>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "egl/expectations.h"
#include "egl/server.h"

namespace tessera::test {
namespace {

struct Frame {
    int width = 0;
    int height = 0;
    uint32_t format = 0;
    std::vector<Pixel> pixels;  // Top row first.
    std::vector<std::array<int, 4>> damage;
};

// Serves one surface, and holds each buffer until the next is committed.
class RecordingCompositor {
public:
    explicit RecordingCompositor(int socket) {
        wl_display_init_shm(display_);
        wl_global_create(display_, &wl_compositor_interface, 4, this, bindCompositor);
        client_ = wl_client_create(display_, socket);
        thread_ = std::jthread([this](const std::stop_token& stop) {
            while (!stop.stop_requested()) {
                wl_event_loop_dispatch(wl_display_get_event_loop(display_), 5);
                wl_display_flush_clients(display_);
            }
        });
    }
    ~RecordingCompositor() {
        thread_ = {};
        wl_display_destroy_clients(display_);
        wl_display_destroy(display_);
    }

    Frame lastFrame() {
        const std::lock_guard guard(mutex_);
        return committed_;
    }

private:
    static RecordingCompositor& of(wl_resource* resource) {
        return *static_cast<RecordingCompositor*>(wl_resource_get_user_data(resource));
    }

    static void bindCompositor(wl_client* client, void* self, uint32_t version, uint32_t id) {
        static const struct wl_compositor_interface kRequests { .create_surface = createSurface };
        wl_resource_set_implementation(wl_resource_create(client, &wl_compositor_interface, int(version), id),
                                       &kRequests, self, nullptr);
    }

    static void createSurface(wl_client* client, wl_resource* compositor, uint32_t id) {
        static const struct wl_surface_interface kRequests {
            .destroy = [](wl_client*, wl_resource* surface) { wl_resource_destroy(surface); },
            .attach = [](wl_client*, wl_resource* surface, wl_resource* buffer, int,
                         int) { of(surface).attached_ = buffer; },
            .commit = [](wl_client*, wl_resource* surface) { of(surface).commit(); },
            .damage_buffer = [](wl_client*, wl_resource* surface, int x, int y, int width, int height) {
                of(surface).damage_.push_back({x, y, width, height});
            },
        };
        wl_resource_set_implementation(wl_resource_create(client, &wl_surface_interface, 4, id), &kRequests,
                                       &of(compositor), nullptr);
    }

    void commit() {
        wl_shm_buffer* buffer = wl_shm_buffer_get(attached_);
        Frame frame{wl_shm_buffer_get_width(buffer),
                    wl_shm_buffer_get_height(buffer),
                    wl_shm_buffer_get_format(buffer),
                    {},
                    std::exchange(damage_, {})};
        const auto* words = static_cast<const uint32_t*>(wl_shm_buffer_get_data(buffer));
        for (int y = 0; y < frame.height; ++y, words += wl_shm_buffer_get_stride(buffer) / 4) {
            std::transform(words, words + frame.width, std::back_inserter(frame.pixels), fromArgb);
        }
        wl_resource* held =
            wl_client_get_object(client_, std::exchange(heldId_, wl_resource_get_id(attached_)));
        if (held && held != attached_ && wl_shm_buffer_get(held)) wl_buffer_send_release(held);
        const std::lock_guard guard(mutex_);
        committed_ = std::move(frame);
    }

    wl_display* display_ = wl_display_create();
    wl_client* client_ = nullptr;
    wl_resource* attached_ = nullptr;
    uint32_t heldId_ = 0;
    std::vector<std::array<int, 4>> damage_;
    std::mutex mutex_;
    Frame committed_;
    std::jthread thread_;
};

// A Wayland program with one window.
class Client {
public:
    explicit Client(wl_display* connected, ColorBits color = ColorBits::Rgba8) : connection(connected) {
        if (!connection) throw std::runtime_error("no compositor");
        static constexpr wl_registry_listener kListener{onGlobal, [](void*, wl_registry*, uint32_t) {}};
        wl_registry* registry = wl_display_get_registry(connection);
        wl_registry_add_listener(registry, &kListener, this);
        wl_display_roundtrip(connection);
        wl_registry_destroy(registry);
        surface = wl_compositor_create_surface(compositor);
        window = wl_egl_window_create(surface, 50, 40);

        display = eglGetDisplay(connection);
        EXPECT_TRUE(eglInitialize(display, nullptr, nullptr));
        EGLConfig config = findConfig(display, {.color = color}, EGL_WINDOW_BIT);
        context.emplace(display, config, eglCreatePlatformWindowSurface(display, config, window, nullptr));
        eglSwapInterval(display, 0);
    }
    ~Client() {
        context.reset();
        if (window) wl_egl_window_destroy(window);
        wl_surface_destroy(surface);
        wl_compositor_destroy(compositor);
        wl_display_disconnect(connection);
    }

    wl_display* connection;
    wl_compositor* compositor = nullptr;
    wl_surface* surface = nullptr;
    wl_egl_window* window = nullptr;
    EGLDisplay display = EGL_NO_DISPLAY;
    std::optional<WindowContext> context;

private:
    static void onGlobal(void* self, wl_registry* registry, uint32_t name, const char* interface, uint32_t) {
        if (std::string_view(interface) != "wl_compositor") return;
        static_cast<Client*>(self)->compositor =
            static_cast<wl_compositor*>(wl_registry_bind(registry, name, &wl_compositor_interface, 4));
    }
};

class Wayland : public testing::Test {
protected:
    void connect(ColorBits color = ColorBits::Rgba8) {
        int ends[2];
        ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
        client.reset();
        compositor.emplace(ends[0]);
        client.emplace(wl_display_connect_to_fd(ends[1]), color);
        context = &*client->context;
    }
    Frame shown() {
        EXPECT_GE(wl_display_roundtrip(client->connection), 0);
        return compositor->lastFrame();
    }

    std::optional<RecordingCompositor> compositor;
    std::optional<Client> client;
    const WindowContext* context = nullptr;
};

TEST_F(Wayland, CommitsTheFrameTheRightWayUpWithinTheSwap) {
    for (const ColorBits color : {ColorBits::Rgba8, ColorBits::Rgb8, ColorBits::Rgb565}) {
        connect(color);
        clearTo(kBlue);
        fillRect(49, 0, 1, 1, kRed);
        ASSERT_TRUE(context->swap());
        const Frame frame = shown();
        ASSERT_EQ(frame.pixels.size(), 50 * 40);
        EXPECT_EQ(frame.format, color == ColorBits::Rgba8 ? WL_SHM_FORMAT_ARGB8888 : WL_SHM_FORMAT_XRGB8888);
        EXPECT_EQ(frame.pixels.front(), kBlue);
        EXPECT_EQ(frame.pixels.back(), kRed);
    }
}

TEST_F(Wayland, ResizesBetweenFramesOnly) {
    connect();
    wl_egl_window_resize(client->window, 70, 30, 0, 0);
    clearTo(kRed);
    wl_egl_window_resize(client->window, 20, 10, 0, 0);
    ASSERT_TRUE(context->swap());
    EXPECT_EQ(shown().width, 70);
    int width = 0;
    int height = 0;
    wl_egl_window_get_attached_size(client->window, &width, &height);
    EXPECT_EQ(std::pair(width, height), std::pair(70, 30));
    ASSERT_TRUE(context->show(kGreen));
    EXPECT_EQ(shown().pixels, std::vector(200, kGreen));
}

TEST_F(Wayland, NeverDrawsIntoTheBufferOnShow) {
    connect();
    ASSERT_TRUE(context->show(kRed));
    shown();
    EXPECT_EQ(context->get(EGL_BUFFER_AGE_EXT), 0);
    ASSERT_TRUE(context->show(kGreen));
    shown();
    EXPECT_EQ(context->get(EGL_BUFFER_AGE_EXT), 2);
    EXPECT_EQ(readPixel(0, 0), kRed);

    const EGLint damage[] = {2, 3, 4, 5};
    ASSERT_TRUE(eglSwapBuffersWithDamageEXT(client->display, context->surface(), damage, 1));
    EXPECT_EQ(shown().damage, (std::vector<std::array<int, 4>>{{2, 32, 4, 5}}));
}

TEST_F(Wayland, PreservesColourOnRequest) {
    connect();
    ASSERT_TRUE(
        eglSurfaceAttrib(client->display, context->surface(), EGL_SWAP_BEHAVIOR, EGL_BUFFER_PRESERVED));
    for (int row = 0; row < 40; ++row) {
        fillRect(0, row, 50, 1, kGreen);
        ASSERT_TRUE(context->swap());
        EXPECT_EQ(context->get(EGL_BUFFER_AGE_EXT), 1);
    }
    EXPECT_EQ(shown().pixels, std::vector(2000, kGreen));
}

TEST_F(Wayland, ReportsADestroyedWindow) {
    connect();
    clearTo(kRed);
    wl_egl_window_destroy(std::exchange(client->window, nullptr));
    EXPECT_EGL_ERROR(context->swap(), EGL_BAD_NATIVE_WINDOW);
    EXPECT_EGL_ERROR(context->show(kBlue), EGL_BAD_NATIVE_WINDOW);
}

wl_display* connectWhenReady(const std::string& socket) {
    for (int attempt = 0; attempt < 2000; ++attempt, usleep(10'000)) {
        if (wl_display* connection = wl_display_connect(socket.c_str())) return connection;
    }
    return nullptr;
}

TEST(Weston, TakesFramesOfManySizesUntilItIsLost) {
    std::string folder = testing::TempDir() + "tessera-XXXXXX";
    ASSERT_TRUE(mkdtemp(folder.data()));
    Server weston({"env", "XDG_RUNTIME_DIR=" + folder, "weston", "--no-config",
                   "--backend=headless-backend.so", "--use-pixman", "--shell=kiosk-shell.so", "--socket=test",
                   "--log=/dev/null"});
    Client client(connectWhenReady(folder + "/test"));
    const ptrdiff_t filesBefore = countOwn("fd");
    for (int frame = 0; frame < 1500; ++frame) {
        wl_egl_window_resize(client.window, 20 + frame / 3 % 97, 30, 0, 0);
        ASSERT_TRUE(client.context->show(kRed));
    }
    EXPECT_GE(wl_display_roundtrip(client.connection), 0);
    EXPECT_LE(countOwn("fd"), filesBefore + 3);
    EXPECT_LE(countSharedBuffers(), 3);
    EXPECT_LE(countSharedBuffers(std::to_string(weston.process())), 3);

    weston.stop();
    for (int frame = 0; frame < 4; ++frame) client.context->show(kRed);
    EXPECT_EGL_ERROR(client.context->swap(), EGL_BAD_NATIVE_WINDOW);
    std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace tessera::test
