#include "egl/x11/x11_window.h"

#include <fcntl.h>
#include <sys/socket.h>

#include <algorithm>
#include <optional>

namespace tessera::egl {
namespace {

using Use = X11Connection::Use;

// Memory is shared by passing its file. A System V id could name another process's memory across containers.
bool canShareMemory(const Use& x) {
    sockaddr address{};
    socklen_t length = sizeof address;
    if (getsockname(xcb().xcb_get_file_descriptor(x), &address, &length) != 0) return false;
    if (address.sa_family != AF_UNIX || !xcbShm().complete() || !x.hasExtension(xcbShm().xcb_shm_id))
        return false;
    const auto version = x.await(xcbShm().xcb_shm_query_version_reply, xcbShm().xcb_shm_query_version(x));
    return version && std::pair<int, int>(version->major_version, version->minor_version) >= std::pair(1, 2);
}

// Two pixels go in each word.
void packRgb565(const uint32_t* from, int count, uint32_t* to) {
    const auto narrow = [](uint32_t bgra) {
        return (bgra >> 8 & 0xf800) | (bgra >> 5 & 0x7e0) | (bgra >> 3 & 0x1f);
    };
    for (int i = 0; i < count; i += 2)
        to[i / 2] = narrow(from[i]) | (i + 1 < count ? narrow(from[i + 1]) << 16 : 0);
}

// A window or a pixmap, and what it takes to put pixels into it.
class Canvas {
public:
    Canvas(std::shared_ptr<X11Connection> connection, xcb_drawable_t drawable, EGLint missingError);
    ~Canvas();
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;

    X11Connection& connection() const { return *connection_; }
    xcb_drawable_t drawable() const { return drawable_; }
    Size initialSize() const { return initialSize_; }
    bool lost() const { return lost_; }
    void markLost() { lost_ = true; }

    // XCB_NONE if the server cannot map the pixels.
    xcb_shm_seg_t attach(const Use& x, const SharedPixels& pixels);
    void put(const Use& x, const SharedPixels& pixels, xcb_shm_seg_t segment, const Area& area);

private:
    void putThroughSocket(const Use& x, const SharedPixels& pixels, const Area& area);
    void putPiece(const Use& x, const SharedPixels& pixels, const Area& piece);

    const std::shared_ptr<X11Connection> connection_;
    const xcb_drawable_t drawable_;
    Size initialSize_;
    uint8_t depth_ = 0;
    xcb_gcontext_t graphics_ = XCB_NONE;
    bool sharesMemory_ = false;
    std::vector<uint32_t> staging_;  // Allocated ahead, since showing a frame must not fail.
    std::atomic<bool> lost_ = false;
};

Canvas::Canvas(std::shared_ptr<X11Connection> connection, xcb_drawable_t drawable, EGLint missingError)
    : connection_(std::move(connection)), drawable_(drawable) {
    const Use x(*connection_);
    const auto geometry = x.geometryOf(drawable_);
    require(geometry != nullptr, missingError);
    require(geometry->depth == 16 || geometry->depth == 24 || geometry->depth == 32, EGL_BAD_MATCH);
    initialSize_ = {geometry->width, geometry->height};
    depth_ = geometry->depth;
    sharesMemory_ = depth_ != 16 && canShareMemory(x);
    graphics_ = xcb().xcb_generate_id(x);
    const uint32_t exposures = 0;
    x.ignore(xcb().xcb_create_gc_checked(x, graphics_, drawable_, XCB_GC_GRAPHICS_EXPOSURES, &exposures));
}

Canvas::~Canvas() {
    if (const Use x{*connection_}) {
        x.ignore(xcb().xcb_free_gc_checked(x, graphics_));
        xcb().xcb_flush(x);
    }
}

xcb_shm_seg_t Canvas::attach(const Use& x, const SharedPixels& pixels) {
    // xcb closes the descriptor that it is given.
    const int file = x && sharesMemory_ ? fcntl(pixels.file(), F_DUPFD_CLOEXEC, 0) : -1;
    if (file >= 0) {
        const xcb_shm_seg_t segment = xcb().xcb_generate_id(x);
        if (x.succeeded(xcbShm().xcb_shm_attach_fd_checked(x, segment, file, true))) return segment;
        sharesMemory_ = false;
    }
    if (x && staging_.empty()) {
        constexpr int kHeaderWords = sizeof(xcb_put_image_request_t) / sizeof(uint32_t);
        staging_.resize(xcb().xcb_get_setup(x)->maximum_request_length - kHeaderWords);
    }
    return XCB_NONE;
}

void Canvas::put(const Use& x, const SharedPixels& pixels, xcb_shm_seg_t segment, const Area& area) {
    if (segment == XCB_NONE) return putThroughSocket(x, pixels, area);
    x.ignore(xcbShm().xcb_shm_put_image_checked(
        x, drawable_, graphics_, pixels.pitch(), pixels.size().height, area.x, area.y, area.width,
        area.height, static_cast<int16_t>(area.x), static_cast<int16_t>(area.y), depth_,
        XCB_IMAGE_FORMAT_Z_PIXMAP, false, segment, pixels.topRowOffset()));
}

// In pieces that each fit one request.
void Canvas::putThroughSocket(const Use& x, const SharedPixels& pixels, const Area& area) {
    const int capacity = static_cast<int>(staging_.size());
    const int width = std::min(capacity, area.width);
    const int height = capacity / width;
    for (int top = 0; top < area.height; top += height) {
        for (int left = 0; left < area.width; left += width) {
            putPiece(x, pixels,
                     {area.x + left, area.y + top, std::min(width, area.width - left),
                      std::min(height, area.height - top)});
        }
    }
}

void Canvas::putPiece(const Use& x, const SharedPixels& pixels, const Area& piece) {
    const size_t rowWords = depth_ == 16 ? (piece.width + 1) / 2 : piece.width;
    for (int row = 0; row < piece.height; ++row) {
        const uint32_t* from = pixels.rowFromTop(piece.y + row) + piece.x;
        if (depth_ == 16) {
            packRgb565(from, piece.width, &staging_[row * rowWords]);
        } else {
            std::copy_n(from, piece.width, &staging_[row * rowWords]);
        }
    }
    x.ignore(xcb().xcb_put_image_checked(
        x, XCB_IMAGE_FORMAT_Z_PIXMAP, drawable_, graphics_, piece.width, piece.height,
        static_cast<int16_t>(piece.x), static_cast<int16_t>(piece.y), 0, depth_,
        sizeof(uint32_t) * rowWords * piece.height, reinterpret_cast<const uint8_t*>(staging_.data())));
}

class X11Buffer final : public WindowBuffer {
public:
    X11Buffer(Canvas& canvas, const SharedPixels& pixels)
        : canvas_(canvas), pixels_(pixels), segment_(canvas.attach(Use(canvas.connection()), pixels)) {}

    ~X11Buffer() override {
        const Use x(canvas_.connection());
        if (x && receipt_) xcb().xcb_discard_reply(x, receipt_->sequence);
        if (x && segment_) x.ignore(xcbShm().xcb_shm_detach_checked(x, segment_));
    }

    void show(std::span<const Area> damage) override {
        const Use x(canvas_.connection());
        if (!x) return canvas_.markLost();
        for (const Area& area : damage) canvas_.put(x, pixels_, segment_, area);
        receipt_ = xcb().xcb_get_geometry(x, canvas_.drawable());
        xcb().xcb_flush(x);
    }

    bool busy() override {
        if (!receipt_) return false;
        void* reply = nullptr;
        xcb_generic_error_t* error = nullptr;
        const Use x(canvas_.connection());
        if (x && !xcb().xcb_poll_for_reply(x, receipt_->sequence, &reply, &error)) return true;
        takeReceipt(reply != nullptr);
        std::free(reply);
        std::free(error);
        return false;
    }

    void waitUntilFree() override {
        if (!receipt_) return;
        const Use x(canvas_.connection());
        takeReceipt(x && x.await(xcb().xcb_get_geometry_reply, *receipt_));
    }

private:
    void takeReceipt(bool answered) {
        receipt_.reset();
        if (!answered) canvas_.markLost();
    }

    Canvas& canvas_;
    const SharedPixels& pixels_;
    const xcb_shm_seg_t segment_;
    // A request sent after the pixels. Its reply proves that they were copied, and that the window exists.
    std::optional<xcb_get_geometry_cookie_t> receipt_;
};

class X11Window final : public NativeWindow {
public:
    X11Window(const std::shared_ptr<X11Connection>& connection, xcb_window_t window);
    ~X11Window() override;

    Traits traits() const override { return {.bufferCount = 2, .copiesWhenShown = true}; }
    Size size() override;
    bool lost() const override { return canvas_.lost(); }
    std::unique_ptr<WindowBuffer> share(const SharedPixels& pixels) override {
        return std::make_unique<X11Buffer>(canvas_, pixels);
    }

private:
    void askForSize(const Use& x);

    Canvas canvas_;
    Size size_;
    // The Present extension reports resizes to a queue of our own, which spares a round trip each frame.
    xcb_present_event_t resizeSelection_ = XCB_NONE;
    xcb_special_event_t* resizes_ = nullptr;
};

X11Window::X11Window(const std::shared_ptr<X11Connection>& connection, xcb_window_t window)
    : canvas_(connection, window, EGL_BAD_NATIVE_WINDOW), size_(canvas_.initialSize()) {
    const Use x(*connection);
    require(x && x.await(xcb().xcb_get_window_attributes_reply, xcb().xcb_get_window_attributes(x, window)),
            EGL_BAD_NATIVE_WINDOW);  // It may have been a pixmap.
    if (!xcbPresent().complete() || !x.hasExtension(xcbPresent().xcb_present_id)) return;
    resizeSelection_ = xcb().xcb_generate_id(x);
    resizes_ = xcb().xcb_register_for_special_xge(x, xcbPresent().xcb_present_id, resizeSelection_, nullptr);
    if (!resizes_) return;
    x.ignore(xcbPresent().xcb_present_select_input_checked(x, resizeSelection_, window,
                                                           XCB_PRESENT_EVENT_MASK_CONFIGURE_NOTIFY));
    askForSize(x);  // It may have changed just before the selection.
}

X11Window::~X11Window() {
    const Use x(canvas_.connection());
    if (!x || !resizes_) return;
    // The round trip keeps a last event from landing in the program's queue.
    x.succeeded(xcbPresent().xcb_present_select_input_checked(x, resizeSelection_, canvas_.drawable(),
                                                              XCB_PRESENT_EVENT_MASK_NO_EVENT));
    xcb().xcb_unregister_for_special_event(x, resizes_);
}

Size X11Window::size() {
    const Use x(canvas_.connection());
    if (!x || !resizes_) {
        askForSize(x);
        return size_;
    }
    while (const XcbMessage<xcb_generic_event_t> event{xcb().xcb_poll_for_special_event(x, resizes_)}) {
        const auto& resize = reinterpret_cast<const xcb_present_configure_notify_event_t&>(*event);
        constexpr uint32_t kWindowDestroyed = 1;  // From version 1.3 of the protocol.
        if (resize.pixmap_flags & kWindowDestroyed) {
            canvas_.markLost();
        } else {
            size_ = {resize.width, resize.height};
        }
    }
    return size_;
}

void X11Window::askForSize(const Use& x) {
    const auto geometry = x.geometryOf(canvas_.drawable());
    if (!geometry) return canvas_.markLost();
    size_ = {geometry->width, geometry->height};
}

}  // namespace

std::unique_ptr<NativeWindow> openX11Window(const std::shared_ptr<X11Connection>& connection,
                                            xcb_window_t window) {
    return std::make_unique<X11Window>(connection, window);
}

void copyToX11Pixmap(const std::shared_ptr<X11Connection>& connection, const SharedPixels& pixels,
                     xcb_pixmap_t pixmap) {
    Canvas canvas(connection, pixmap, EGL_BAD_NATIVE_PIXMAP);
    require(canvas.initialSize() == pixels.size(), EGL_BAD_MATCH);
    X11Buffer buffer(canvas, pixels);
    const Area whole{0, 0, pixels.size().width, pixels.size().height};
    buffer.show({&whole, 1});
    buffer.waitUntilFree();
}

}  // namespace tessera::egl
