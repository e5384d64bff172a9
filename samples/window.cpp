#include "window.h"

#include <SDL.h>

#include <cstdio>
#include <stdexcept>

#include "toolkit/offscreen.h"

namespace samples {
namespace {

void require(bool succeeded) {
    if (!succeeded) throw std::runtime_error(SDL_GetError());
}

SDL_Window* openWindow(const std::string& title) {
    // On X11, SDL would otherwise ask GLX for the context, whatever libEGL and libGLESv2 are.
    SDL_SetHint(SDL_HINT_VIDEO_X11_FORCE_EGL, "1");
    require(SDL_Init(SDL_INIT_VIDEO) == 0);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_ES);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 2);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 0);
    for (const SDL_GLattr channel : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE})
        SDL_GL_SetAttribute(channel, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);

    SDL_Window* window = SDL_CreateWindow(title.c_str(), SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED,
                                          800, 600, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    require(window != nullptr && SDL_GL_CreateContext(window) != nullptr);
    SDL_GL_SetSwapInterval(1);
    return window;
}

class Viewer {
public:
    Viewer(SDL_Window* window, Scene& scene)
        : window_(window), scene_(scene), name_(SDL_GetWindowTitle(window)) {}

    void run() {
        showStatus();
        for (Uint64 before = SDL_GetTicks64(); handleEvents();) {
            const Uint64 now = SDL_GetTicks64();
            if (!paused_) milliseconds_ += now - before;
            before = now;
            drawFrame();
        }
    }

private:
    // False when the user quits.
    bool handleEvents() {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_QUIT) return false;
            if (event.type != SDL_KEYDOWN) continue;
            const SDL_Keycode key = event.key.keysym.sym;
            if (key == SDLK_ESCAPE || key == SDLK_q) return false;
            if (key == SDLK_SPACE) paused_ = !paused_;
            if (key >= SDLK_a && key <= SDLK_z) scene_.press(static_cast<char>(key));
            showStatus();
        }
        return true;
    }

    void drawFrame() {
        ivec2 size;
        SDL_GL_GetDrawableSize(window_, &size.x, &size.y);
        glViewport(0, 0, size.x, size.y);
        scene_.draw(static_cast<float>(milliseconds_) / 1000, vec2(size).x / vec2(size).y);
        SDL_GL_SwapWindow(window_);
    }

    void showStatus() { SDL_SetWindowTitle(window_, (name_ + ": " + scene_.status()).c_str()); }

    SDL_Window* window_;
    Scene& scene_;
    std::string name_;
    Uint64 milliseconds_ = 0;
    bool paused_ = false;
};

}  // namespace

int showInWindow(const std::string& name, std::unique_ptr<Scene> (*makeScene)()) {
    int status = EXIT_SUCCESS;
    try {
        SDL_Window* window = openWindow(name);
        const std::unique_ptr<Scene> scene = makeScene();
        std::printf("GL_RENDERER: %s\n\n%sSpace pauses, Escape quits.\n", renderer().c_str(), scene->help());
        std::fflush(stdout);
        Viewer(window, *scene).run();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s: %s\n", name.c_str(), error.what());
        status = EXIT_FAILURE;
    }
    SDL_Quit();
    return status;
}

}  // namespace samples
