// compile(): one pass that preprocesses, parses and checks a shader.
#include "glsl/compiler.h"
#include "glsl/parser/statement_parser.h"

namespace tessera::glsl {
namespace {

void parseDeclarations(ParseContext& context) {
    ExpressionChecker checker(context);
    ExpressionParser expressions(context, checker);
    DeclarationParser declarations(context, expressions, checker);
    StatementParser statements(context, expressions, declarations);

    while (!context.tokens.at(TokenKind::End)) {
        if (context.tokens.accept(TokenKind::Semicolon)) continue;
        Function* function = declarations.declaration(context.shader.initializers);
        if (!function) continue;
        context.calls.enter(function);
        function->body = statements.functionBody(*function);
        context.calls.enter(nullptr);
        context.scopes.close();
        if (function->name == "main") context.shader.main = function;
    }
}

void checkColorOutputs(const Shader& shader) {
    const Variable* color = shader.findGlobal("gl_FragColor");
    const Variable* data = shader.findGlobal("gl_FragData");
    if (color && data && color->writes > 0 && data->writes > 0) {
        fail(data->location, "a shader cannot write both gl_FragColor and gl_FragData");
    }
}

bool needsInvariance(const Shader& shader) {
    const auto isInvariantOutput = [](const Variable* global) {
        return global->isInvariant && global->storage == Storage::BuiltinOutput;
    };
    return shader.stage == Stage::Vertex || shader.isAllInvariant ||
           std::any_of(shader.globals.begin(), shader.globals.end(), isInvariantOutput);
}

}  // namespace

CompileResult compile(Stage stage, std::string_view source) {
    auto shader = std::make_shared<Shader>();
    shader->stage = stage;
    Warnings warnings;
    try {
        ParseContext context(*shader, source, warnings);
        parseDeclarations(context);
        checkColorOutputs(*shader);
        context.calls.rejectRecursion();
        context.calls.markReachable(*shader);
        shader->isAllInvariant = context.preprocessor.isAllInvariant();
        shader->needsInvariance = needsInvariance(*shader);
    } catch (const Error& error) {
        return {nullptr, warnings.text() + error.line};
    }
    return {std::move(shader), warnings.text()};
}

}  // namespace tessera::glsl
