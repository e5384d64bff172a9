// Seeded sequences of calls to every GL function, valid and not. Arguments that bring an outcome not seen
// before are kept and varied, which is how the sequences find their way past validation.
#include <algorithm>
#include <climits>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <limits>
#include <map>
#include <random>
#include <set>
#include <sstream>
#include <utility>
#include <vector>

#include "api_list.h"
#include "gl_test.h"

namespace tessera::test {
namespace {

// For each argument, a number that chooses its value.
using Choices = std::array<uint32_t, 11>;

struct Parameter {
    bool isToken;
    bool mayBeHuge;
};

template <typename List>
auto pick(const List& list, uint32_t choice) {
    return list[choice % list.size()];
}

std::vector<GLenum> readTokens() {
    std::set<GLenum> tokens{GL_ZERO};
    for (const char* header : {TESSERA_HEADERS "/gl2.h", TESSERA_HEADERS "/gl2ext.h"}) {
        std::ifstream file(header);
        for (std::string word; file >> word;) {
            if (word.starts_with("0x")) tokens.insert(std::stoul(word, nullptr, 16));
        }
    }
    // The calls with the most arguments would hardly ever get all of theirs right without these.
    std::vector<GLenum> weighted(tokens.begin(), tokens.end());
    for (const GLenum common : {GL_TEXTURE_2D, GL_TEXTURE_3D_OES, GL_RGBA, GL_RGBA8_OES, GL_UNSIGNED_BYTE,
                                GL_ONE, GL_ETC1_RGB8_OES, GL_ARRAY_BUFFER, GL_FRAMEBUFFER}) {
        weighted.insert(weighted.end(), tokens.size() / 6, common);
    }
    return weighted;
}

// A program vouches for the memory behind its pointers, so these point to more than any call can reach.
class Values {
public:
    Values() {
        for (size_t i = 0; i < input_.size(); ++i) input_[i] = i % 5;
        sources_.fill(kTexts[0]);
    }

    template <typename T>
    T make(Parameter parameter, uint32_t choice) {
        if constexpr (std::is_same_v<T, GLDEBUGPROCKHR>) {
            return nullptr;
        } else if constexpr (std::is_same_v<T, const GLchar* const*>) {
            return sources_.data();
        } else if constexpr (std::is_same_v<T, const GLchar*>) {
            return kTexts[choice % std::size(kTexts)];
        } else if constexpr (std::is_pointer_v<T>) {
            void* memory = std::is_const_v<std::remove_pointer_t<T>> ? input_.data() : output_.data();
            return static_cast<T>(parameter.isToken || choice % 4 == 0 ? nullptr : memory);
        } else if constexpr (std::is_floating_point_v<T>) {
            return parameter.isToken ? static_cast<T>(pick(tokens_, choice)) : pick(kFloats, choice);
        } else {
            if (parameter.isToken) return static_cast<T>(pick(tokens_, choice));
            return static_cast<T>(parameter.mayBeHuge && choice % 8 == 0 ? pick(kHuge, choice / 8)
                                                                         : pick(kSmall, choice));
        }
    }

private:
    using Limits = std::numeric_limits<float>;
    static constexpr std::array kSmall{0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 4, 4, 5, 8, 16, 32, -1};
    static constexpr std::array kHuge{8193, -8193, INT_MAX, INT_MAX - 1, INT_MIN};
    static constexpr std::array kFloats{
        0.0F, 1.0F, 0.5F, -1.0F, 9.0F, 1e30F, Limits::infinity(), Limits::quiet_NaN()};
    static constexpr char kTexts[][64] = {"void main() { gl_Position = vec4(0.5); }", "position", "image",
                                          "gl_"};

    std::vector<GLenum> tokens_ = readTokens();
    std::vector<GLuint> input_ = std::vector<GLuint>(1 << 18);
    std::vector<GLuint> output_ = std::vector<GLuint>(1 << 18);
    std::array<const char*, 32> sources_{};
};

std::vector<Parameter> parseParameters(const std::string& function, const std::string& declarations) {
    const auto has = [](const std::string& text, const char* part) {
        return text.find(part) != std::string::npos;
    };
    const bool reachesMemory = has(declarations, "*") || has(function, "Draw") || has(function, "PixelStore");
    std::vector<Parameter> parameters;
    std::istringstream list(declarations);
    for (std::string declaration; std::getline(list, declaration, ',');) {
        const bool isToken = has(declaration, "GLenum ") && !has(declaration, "*");
        // An attribute's pointer counts as one too, which keeps it null: indices from a buffer could take a
        // client array anywhere.
        const bool actsAsToken = has(declaration, "internalformat") || has(declaration, "GLbitfield") ||
                                 has(declaration, "*pointer") ||
                                 (has(function, "TexParameter") && has(declaration, " param)"));
        parameters.push_back({isToken || actsAsToken, !reachesMemory});
    }
    return parameters;
}

struct Function {
    std::string name;
    std::vector<Parameter> parameters;
    std::function<void(Values&, const Choices&)> call;
    std::map<std::string, Choices> outcomes;  // The latest arguments for each error message, or for none.
};

template <typename Result, typename... Types>
Function describe(const char* name, const char* declarations, Result (*address)(Types...)) {
    const std::vector<Parameter> parameters = parseParameters(name, declarations);
    const auto call = [=]([[maybe_unused]] Values& values, [[maybe_unused]] const Choices& choices) {
        [&]<size_t... I>(std::index_sequence<I...>) {
            address(values.make<Types>(parameters[I], choices[I])...);
        }
        (std::index_sequence_for<Types...>());
    };
    return {name, parameters, call};
}

std::vector<Function> allFunctions() {
#define TESSERA_DESCRIBE(Result, name, implementation, parameters, arguments) \
    describe(#name, #parameters, &name),
    return {TESSERA_GL_FUNCTIONS(TESSERA_DESCRIBE, TESSERA_DESCRIBE, TESSERA_DESCRIBE)};
#undef TESSERA_DESCRIBE
}

// Empty for success, and otherwise the error's message up to its first number.
std::string callForOutcome(const Function& function, Values& values, const Choices& choices) {
    std::string message;
    glEnable(GL_DEBUG_OUTPUT_KHR);
    glDebugMessageCallbackKHR(
        [](GLenum, GLenum, GLuint, GLenum, GLsizei, const GLchar* text, const void* place) {
            *static_cast<std::string*>(const_cast<void*>(place)) = text;
        },
        &message);
    function.call(values, choices);
    const GLenum error = glGetError();
    glDebugMessageCallbackKHR(nullptr, nullptr);
    if (error == GL_NO_ERROR) return {};
    EXPECT_NE(error, GLenum{GL_OUT_OF_MEMORY}) << message;
    return "error " + message.substr(0, message.find_first_of("-0123456789", function.name.size()));
}

void callAtRandom(Function& function, Values& values, std::mt19937& random) {
    Choices choices{};
    if (function.outcomes.empty()) {
        std::generate(choices.begin(), choices.end(), std::ref(random));
    } else {
        // Success sorts first, and is chosen at least half of the time.
        const size_t outcome = random() % 2 ? 0 : random() % function.outcomes.size();
        choices = std::next(function.outcomes.begin(), static_cast<ptrdiff_t>(outcome))->second;
        if (random() % 4) choices[random() % function.parameters.size()] = random();
    }
    function.outcomes[callForOutcome(function, values, choices)] = choices;
}

// Something of every kind for the calls to work on.
void furnish() {
    useTextureShader();
    makeFramebuffer();
    attachTexture(makeTexture(kRed, kSize));
    attachRenderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH24_STENCIL8_OES);
    makeTexture(GL_TEXTURE_3D_OES);
    glTexImage3DOES(GL_TEXTURE_3D_OES, 0, GL_RGBA, 4, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    makeTexture(kGreen, 8);
    makeBuffer(GL_ARRAY_BUFFER, sizeof kQuad, kQuad.data());
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);
    std::array<GLuint, 2> names{};
    glGenQueriesEXT(2, names.data());
    glGenVertexArraysOES(2, names.data());
}

TEST(RandomCalls, LeaveTheShareGroupAbleToDraw) {
    const char* setting = std::getenv("TESSERA_TEST_SEQUENCES");
    const int sequences = setting ? std::atoi(setting) : 300;
    std::vector<Function> functions = allFunctions();
    Values values;
    std::mt19937 random(1);

    for (int sequence = 0; sequence < sequences; ++sequence) {
        const TestContext context({.width = kSize, .height = kSize, .samples = sequence % 3 ? 0 : 4});
        furnish();
        for (int step = 0; step < 200; ++step) {
            Function& function = functions[random() % functions.size()];
            const bool hasSucceeded = function.outcomes.contains("");
            for (int attempt = 0; attempt < (hasSucceeded ? 1 : 20); ++attempt)
                callAtRandom(function, values, random);
            if (step % 4 == 0) glDrawArrays(random() % (GL_TRIANGLE_FAN + 1), 0, 4);
            glGetError();
        }
        const TestContext sharing({.width = kSize, .height = kSize, .shareWith = context.context()});
        useColor(kGreen);
        ASSERT_EQ(drawAndRead(), kGreen) << "after sequence " << sequence;
    }

    // The test means little unless it gets past validation.
    std::string neverAccepted;
    for (const Function& function : functions) {
        if (!function.outcomes.contains("")) neverAccepted += function.name + " ";
    }
    EXPECT_LE(std::count(neverAccepted.begin(), neverAccepted.end(), ' '), std::ssize(functions) / 8)
        << neverAccepted;
}

}  // namespace
}  // namespace tessera::test
