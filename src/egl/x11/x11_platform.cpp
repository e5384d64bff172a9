#include "egl/x11/x11_platform.h"

#include <array>

#include "egl/x11/connection.h"
#include "egl/x11/x11_window.h"

namespace tessera::egl {
namespace {

// Deeper visuals show the words of a window's image as they are; those of depth 16 take RGB565.
bool isUsable(const xcb_visualtype_t& visual, int depth) {
    using Masks = std::array<uint32_t, 3>;
    const Masks wanted = depth == 16 ? Masks{0xf800, 0x7e0, 0x1f} : Masks{0xff0000, 0xff00, 0xff};
    return visual._class == XCB_VISUAL_CLASS_TRUE_COLOR &&
           Masks{visual.red_mask, visual.green_mask, visual.blue_mask} == wanted;
}

// The root window's visual if it will do, since its windows need no colour map of their own.
std::optional<Visual> findVisual(const xcb_screen_t& screen, int depth) {
    std::optional<Visual> found;
    for (auto depths = xcb().xcb_screen_allowed_depths_iterator(&screen); depths.rem > 0;
         xcb().xcb_depth_next(&depths)) {
        if (depths.data->depth != depth) continue;
        for (auto visuals = xcb().xcb_depth_visuals_iterator(depths.data); visuals.rem > 0;
             xcb().xcb_visualtype_next(&visuals)) {
            const xcb_visualid_t id = visuals.data->visual_id;
            if (isUsable(*visuals.data, depth) && (!found || id == screen.root_visual)) {
                found = {static_cast<EGLint>(id), XCB_VISUAL_CLASS_TRUE_COLOR, depth == 32, depth == 16};
            }
        }
    }
    return found;
}

class X11Platform final : public Platform {
public:
    X11Platform(std::shared_ptr<X11Connection> connection, std::vector<Visual> visuals, bool xlibTypes)
        : connection_(std::move(connection)), visuals_(std::move(visuals)), xlibTypes_(xlibTypes) {}

    bool closed() override { return connection_->closed(); }
    std::vector<Visual> visuals() override { return visuals_; }

    uintptr_t nativeFromPointer(void* pointer) override {
        return xlibTypes_ ? *static_cast<const unsigned long*>(pointer)
                          : *static_cast<const uint32_t*>(pointer);
    }
    std::unique_ptr<NativeWindow> openWindow(uintptr_t window, const Config& /*config*/) override {
        return openX11Window(connection_, static_cast<xcb_window_t>(window));
    }
    void copyToPixmap(const SharedPixels& pixels, uintptr_t pixmap) override {
        copyToX11Pixmap(connection_, pixels, static_cast<xcb_pixmap_t>(pixmap));
    }

private:
    const std::shared_ptr<X11Connection> connection_;
    const std::vector<Visual> visuals_;
    const bool xlibTypes_;  // An Xlib Window is wider than an xcb_window_t.
};

std::unique_ptr<Platform> openScreen(const std::shared_ptr<X11Connection>& connection, int screen,
                                     bool xlibTypes) {
    if (!connection) return nullptr;
    const X11Connection::Use x(*connection);
    if (!x) return nullptr;
    const xcb_setup_t* setup = xcb().xcb_get_setup(x);
    xcb_screen_iterator_t screens = xcb().xcb_setup_roots_iterator(setup);
    if (screen >= screens.rem) return nullptr;
    for (int skipped = 0; skipped < screen; ++skipped) xcb().xcb_screen_next(&screens);

    std::vector<Visual> visuals;
    for (const int depth : {screens.data->root_depth == 16 ? 16 : 24, 32}) {
        const std::optional<Visual> visual = findVisual(*screens.data, depth);
        if (visual && setup->image_byte_order == XCB_IMAGE_ORDER_LSB_FIRST) visuals.push_back(*visual);
    }
    return std::make_unique<X11Platform>(connection, std::move(visuals), xlibTypes);
}

std::unique_ptr<Platform> openDefaultServer(int screen, bool xlibTypes) {
    const char* name = std::getenv("DISPLAY");
    if (!name || !*name || !xcb().complete()) return nullptr;
    int defaultScreen = 0;
    const auto connection =
        std::make_shared<X11Connection>(xcb().xcb_connect(name, &defaultScreen), X11Connection::Kind::Owned);
    return openScreen(connection, screen < 0 ? defaultScreen : screen, xlibTypes);
}

}  // namespace

std::unique_ptr<Platform> openXlibPlatform(void* display, int screen) {
    if (!display) return openDefaultServer(screen, true);
    if (!isXlibDisplay(display) || !xcb().complete()) return nullptr;
    return openScreen(borrowXlibConnection(display), screen < 0 ? defaultXlibScreen(display) : screen, true);
}

std::unique_ptr<Platform> openXcbPlatform(void* connection, int screen) {
    if (!connection) return openDefaultServer(screen, false);
    if (!xcb().complete()) return nullptr;
    const auto borrowed = std::make_shared<X11Connection>(static_cast<xcb_connection_t*>(connection),
                                                          X11Connection::Kind::Borrowed);
    return openScreen(borrowed, std::max(screen, 0), false);
}

}  // namespace tessera::egl
