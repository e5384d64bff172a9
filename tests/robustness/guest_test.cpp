// Whatever state the process is in, the picture is the same, and the process is left as it was.
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <atomic>
#include <cfenv>
#include <clocale>
#include <csignal>
#include <fstream>
#include <latch>
#include <thread>

#include "api_list.h"
#include "base/sanitized.h"
#include "gl/gl_test.h"
#include "robustness/isolation.h"
#include "robustness/scene/scene.h"

namespace tessera::test {
namespace {

// Drawn in another process, so that this one's driver stays untouched.
std::vector<Pixel> usualPicture() {
    constexpr size_t kPixels = size_t{kSceneSize} * kSceneSize;
    auto* shared = static_cast<Pixel*>(
        mmap(nullptr, kPixels * sizeof(Pixel), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    EXPECT_TRUE(passesInChild([&] { std::copy_n(drawSceneInNewContext().begin(), kPixels, shared); }));
    return {shared, shared + kPixels};
}

void expectUsualPictureAfter(const std::function<void()>& change) {
    const std::vector<Pixel> usual = usualPicture();
    change();
    EXPECT_TRUE(drawSceneInNewContext() == usual);
}

// A worker names itself once it runs.
size_t countWorkers(size_t expected) {
    for (int attempt = 0; attempt < 2000 && workerFolders().size() != expected; ++attempt) usleep(1000);
    return workerFolders().size();
}

TEST(Guest, TrapsAndRoundingChangeNothingAndAreKept) {
    for (const char* threads : {"1", "3"}) {
        for (const int rounding : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
            EXPECT_TRUE(passesInChild([&] {
                expectUsualPictureAfter([&] {
                    setenv("TESSERA_THREADS", threads, 1);
                    std::fesetround(rounding);
                    std::feclearexcept(FE_ALL_EXCEPT);
                    feenableexcept(FE_ALL_EXCEPT);
                });
                EXPECT_EQ(std::fetestexcept(FE_ALL_EXCEPT), 0);
                EXPECT_EQ(std::fegetround(), rounding);
                EXPECT_EQ(fedisableexcept(FE_ALL_EXCEPT), FE_ALL_EXCEPT);
            })) << threads
                << " threads, rounding " << rounding;
        }
    }
}

ISOLATED_TEST(Guest, ADecimalCommaChangesNoNumber) {
    expectUsualPictureAfter([] {
        setenv("LOCPATH", TESSERA_LOCALES, 1);
        ASSERT_TRUE(std::setlocale(LC_NUMERIC, "comma"));
        ASSERT_EQ(std::strtod("0.5", nullptr), 0);
    });
    std::setlocale(LC_NUMERIC, "C");
}

ISOLATED_TEST(Guest, WithNoExecutableMemoryThePictureIsTheSame) {
    expectUsualPictureAfter([] { refuseSystemCall(SYS_mprotect, EACCES, PROT_EXEC); });
}

ISOLATED_TEST(Guest, ExecutableMemoryMayBeDeniedAfterStartUp) {
    const std::vector<Pixel> usual = drawSceneInNewContext();
    refuseSystemCall(SYS_mprotect, EACCES, PROT_EXEC);
    EXPECT_TRUE(drawSceneInNewContext() == usual);
}

ISOLATED_TEST(Guest, WithNoThreadsThePictureIsTheSame) {
    expectUsualPictureAfter([] {
        refuseSystemCall(SYS_clone3, EAGAIN);
        refuseSystemCall(SYS_clone, EAGAIN);
    });
    EXPECT_EQ(workerFolders().size(), 0);
    _exit(testing::Test::HasFailure());  // The check for leaks would need a thread.
}

TEST(Guest, TheThreadCountFollowsAffinity) {
    cpu_set_t allowed;
    ASSERT_EQ(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    EXPECT_TRUE(passesInChild([&] {
        for (int cpu = 0; CPU_COUNT(&allowed) > 1; ++cpu) CPU_CLR(cpu, &allowed);
        ASSERT_EQ(sched_setaffinity(0, sizeof allowed, &allowed), 0);
        unsetenv("TESSERA_THREADS");
        const TestContext context({.width = kSceneSize, .height = kSceneSize});
        drawScene();
        const std::string renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
        EXPECT_NE(renderer.find(", 1 thread"), std::string::npos) << renderer;
        EXPECT_EQ(workerFolders().size(), 0);
    }));
}

ISOLATED_TEST(Guest, TwentyContextsShareOnePool) {
    setenv("TESSERA_THREADS", "3", 1);
    const std::vector<Pixel> usual = usualPicture();
    std::latch allHaveDrawn(20);
    std::array<std::jthread, 20> threads;
    for (std::jthread& thread : threads) {
        thread = std::jthread([&] {
            const TestContext context({.width = kSceneSize, .height = kSceneSize});
            EXPECT_TRUE(drawScene() == usual);
            allHaveDrawn.arrive_and_wait();
            EXPECT_EQ(countWorkers(2), 2);
        });
    }
}

ISOLATED_TEST(Guest, WorkersBlockSignalsAndTheCallerDoesNot) {
    setenv("TESSERA_THREADS", "3", 1);
    drawSceneInNewContext();
    const auto blocked = [](const std::string& folder) {
        std::ifstream status(folder + "/status");
        uint64_t mask = 0;
        for (std::string word; status >> word && word != "SigBlk:";) continue;
        status >> std::hex >> mask;
        return mask;
    };
    EXPECT_EQ(countWorkers(2), 2);
    for (const int signal : {SIGINT, SIGTERM, SIGALRM, SIGCHLD, SIGPIPE, SIGUSR1, SIGPROF, SIGRTMIN}) {
        for (const std::string& worker : workerFolders()) EXPECT_TRUE(blocked(worker) >> (signal - 1) & 1);
        EXPECT_FALSE(blocked("/proc/thread-self") >> (signal - 1) & 1);
    }
}

TEST(Guest, CompilingAndDrawingNeedLittleStack) {
    for (const char* backend : {"", "interpreter"}) {
        EXPECT_TRUE(passesInChild([&] {
            const std::vector<Pixel> usual = usualPicture();
            setenv("TESSERA_THREADS", "1", 1);
            setenv("TESSERA_BACKEND", backend, 1);
            runOnStack(128 << 10, [&] {
                const TestContext context({.width = kSceneSize, .height = kSceneSize});
                EXPECT_TRUE(drawScene() == usual);

                // The kernel is compiled deep in the draw, and this one is about as nested as any can be.
                std::string body = "gl_FragColor = vec4(0, 1, 0, 1) + texture2D(image, uv) * gl_FragColor;";
                for (int level = 0; level < 80; ++level)
                    body.insert(
                        0, level % 4 ? "if (uv.x < 2.0 + gl_FragColor.g) " : "while (gl_FragColor.g < 1.0) ");
                useShader({body, "uniform sampler2D image;"});
                glDisable(GL_DEPTH_TEST);
                glDisable(GL_BLEND);
                EXPECT_EQ(drawAndRead(), kGreen);
            });
        })) << backend;
    }
}

template <typename Result, typename... Parameters>
void expectNothingFrom(Result (*function)(Parameters...), const char* name) {
    if constexpr (std::is_void_v<Result>) {
        function(Parameters{}...);
    } else {
        const Result result = function(Parameters{}...);
        if constexpr (std::is_same_v<Result, GLint>)
            EXPECT_EQ(result, -1) << name;
        else
            EXPECT_FALSE(result) << name;
    }
}

ISOLATED_TEST(Guest, EveryGlFunctionDoesNothingWithNoContext) {
#define TESSERA_CALL(Result, name, ...) expectNothingFrom(name, #name);
    TESSERA_GL_FUNCTIONS(TESSERA_CALL, TESSERA_CALL, TESSERA_CALL)
#undef TESSERA_CALL
}

ISOLATED_TEST(Guest, TheLastTerminationLeavesNoThreadAndNoMemory) {
    const auto liveOnce = [] {
        {
            const TestContext context({.width = 1024, .height = 1024});
            useColor(kGreen);
            EXPECT_EQ(drawAndRead(), kGreen);
        }
        drawSceneInNewContext();
        eglTerminate(headlessDisplay());
        EXPECT_EQ(countWorkers(0), 0);
    };
    const size_t atFirst = heapBytes();
    const size_t codeAtFirst = statusBytes("VmLib:");
    for (int round = 0; round < (kSanitized ? 2 : 10); ++round) liveOnce();
    // The margin is for the C library, which keeps a few freed chunks of each size.
    EXPECT_LE(heapBytes(), atFirst + (256 << 10));
    EXPECT_EQ(statusBytes("VmLib:"), codeAtFirst);
}

// Draws with no pause until it is destroyed.
std::jthread keepDrawing() {
    return std::jthread([](const std::stop_token& stop) {
        const TestContext context({.width = 256, .height = 256});
        glEnable(GL_BLEND);
        useColor(kGreen);
        makeTexture(kRed, 4);
        while (!stop.stop_requested()) {
            drawQuad();
            glGenerateMipmap(GL_TEXTURE_2D);
            glFlush();
        }
    });
}

ISOLATED_TEST(Guest, ExitIsPromptWithWorkInFlightAndThreadsStillDrawing) {
    keepDrawing().detach();
    static const TestContext* const context = new TestContext({.width = 1024, .height = 1024});
    context->makeCurrent();
    useShader({"for (int i = 0; i < 100000; i++) gl_FragColor = sin(gl_FragColor + uv.x);"});
    if (std::string_view(std::getenv("TESSERA_THREADS")) == "1") return;
    // Minutes of work, which would pass the cap on time if exit waited for it.
    drawQuad();
    glFlush();
}

// AddressSanitizer's own allocator may be locked at such a fork.
#if !TESSERA_SANITIZED
ISOLATED_TEST(Guest, AChildDrawsThoughOtherThreadsWereDrawingAtTheFork) {
    const std::vector<Pixel> usual = drawSceneInNewContext();
    const std::array<std::jthread, 4> threads{keepDrawing(), keepDrawing(), keepDrawing(), keepDrawing()};
    for (int round = 0; round < 40; ++round) {
        usleep(1000);
        ASSERT_TRUE(passesInChild([&] {
            alarm(30);
            _exit(drawSceneInNewContext() == usual ? 0 : 1);
        }));
    }
}
#endif

}  // namespace
}  // namespace tessera::test
