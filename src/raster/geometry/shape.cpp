#include "raster/geometry/shape.h"

#include "raster/geometry/vertex.h"
#include "raster/tile/layout.h"

namespace tessera::raster {
namespace {

using vm::F32;
using vm::I32;
using vm::Mask;

constexpr int kPixel = 1 << kSubpixelBits;
constexpr int kHalfPixel = kPixel / 2;

struct Corner {
    I32 x, y, outcode;
    F32 z, inverseW;
};

Corner emitCorner(vm::Address vertices, I32 offset) {
    const auto [xAndOutcode, y, z, inverseW] = vm::gatherRow<I32>(vertices, offset);
    return {xAndOutcode >> kOutcodeBits, y, xAndOutcode, fromBits(z), fromBits(inverseW)};
}

// The first pixel with a sample at or after `position`, and the first with none at or before it.
I32 firstPixel(I32 position, int reach) { return (position + (kHalfPixel - 1 - reach)) >> kSubpixelBits; }
I32 endPixel(I32 position, int reach) { return (position + (kHalfPixel + reach)) >> kSubpixelBits; }

I32 negateIf(Mask condition, I32 value) { return select(condition, -value, value); }

// The last pixel along a line's major axis whose diamond it has not left at a point, going the way of
// `forward`. A line draws from this pixel at its start up to, but without, this pixel at its end.
I32 nextDiamond(I32 x, I32 y, Mask xMajor, Mask forward) {
    // The specification breaks ties by moving the point by (-e, -e^2): here, 2 and 1 quarter subpixels.
    const I32 fineX = (x << 2) - 2;
    const I32 fineY = (y << 2) - 1;
    const auto fromCentre = [](I32 fine) { return (fine & (4 * kPixel - 1)) - 4 * kHalfPixel; };
    const auto distance = [&](I32 fine) { return max(fromCentre(fine), -fromCentre(fine)); };
    const Mask inDiamond = distance(fineX) + distance(fineY) < 4 * kHalfPixel;
    const I32 major = select(xMajor, fineX, fineY);
    const Mask pastCentre = (fromCentre(major) < 0) ^ forward;
    return (major >> (kSubpixelBits + 2)) + select(andNot(pastCentre, inDiamond), select(forward, 1, -1), 0);
}

class ShapeEmitter {
public:
    ShapeEmitter(const ShapeKey& key, vm::Address draw, vm::Address vertices,
                 const std::array<I32, 3>& offsets)
        : key_(key), draw_(draw), reach_(key.samples > 1 ? kSampleReach : 0) {
        const int last = static_cast<int>(key.kind) - 1;
        for (int i = 0; i < 3; i++) {
            corners_[i] = emitCorner(vertices, offsets[std::min(i, last)]);
            shape_.outcodes[i] = corners_[i].outcode;
        }
        shape_.drawn = true;
        shape_.front = true;
        shape_.originX = toFloat(corners_[0].x) * (1.f / kPixel);
        shape_.originY = toFloat(corners_[0].y) * (1.f / kPixel);
        shape_.depth = corners_[0].z;
        shape_.inverseW = corners_[0].inverseW;

        if (key.kind == PrimitiveKind::Point)
            emitPoint(vm::gatherRow<F32>(vertices + kRowBytes, offsets[0])[0]);
        if (key.kind == PrimitiveKind::Line) emitLine();
        if (key.kind == PrimitiveKind::Triangle) emitTriangle();
        limitToBounds();
    }

    Shape shape() const { return shape_; }

private:
    F32 constant(size_t field, int index = 0) const { return drawConstant<F32>(draw_, field, index); }

    void boxAroundCorners(I32 margin) {
        const auto& [a, b, c] = corners_;
        shape_.left = firstPixel(min(min(a.x, b.x), c.x) - margin, reach_);
        shape_.bottom = firstPixel(min(min(a.y, b.y), c.y) - margin, reach_);
        shape_.right = endPixel(max(max(a.x, b.x), c.x) + margin, reach_);
        shape_.top = endPixel(max(max(a.y, b.y), c.y) + margin, reach_);
    }

    void limitToBounds() {
        const auto side = [&](size_t field) {
            return drawConstant<I32>(draw_, offsetof(Constants, bounds) + field);
        };
        shape_.left = max(shape_.left, side(offsetof(Rect, left)));
        shape_.bottom = max(shape_.bottom, side(offsetof(Rect, bottom)));
        shape_.right = min(shape_.right, side(offsetof(Rect, right)));
        shape_.top = min(shape_.top, side(offsetof(Rect, top)));
        shape_.drawn = shape_.drawn & (shape_.left < shape_.right) & (shape_.bottom < shape_.top);
    }

    // `second` and `third` are the gradients of those vertices' weights on the screen.
    void interpolateBy(const Gradient& second, const Gradient& third) {
        const auto gradientOf = [&](F32 toSecond, F32 toThird) {
            return Gradient{mulAdd(toSecond, second.x, toThird * third.x),
                            mulAdd(toSecond, second.y, toThird * third.y)};
        };
        const auto& [a, b, c] = corners_;
        const F32 secondRatio = b.inverseW / a.inverseW;
        const F32 thirdRatio = c.inverseW / a.inverseW;
        shape_.depthGradient = gradientOf(b.z - a.z, c.z - a.z);
        shape_.perspective = gradientOf(secondRatio - 1.f, thirdRatio - 1.f);
        shape_.weights = {Gradient{second.x * secondRatio, second.y * secondRatio},
                          Gradient{third.x * thirdRatio, third.y * thirdRatio}};
    }

    void emitPoint(F32 size) {
        const Corner& centre = corners_[0];
        const I32 half = roundToInt(size * static_cast<float>(kHalfPixel));
        boxAroundCorners(half);
        if (key_.samples > 1) {
            shape_.edges = {{1, 0, centre.x - half, 0},
                            {-1, 0, centre.x + half, 0},
                            {0, 1, 0, centre.y - half},
                            {0, -1, 0, centre.y + half}};
        } else {
            shape_.right = firstPixel(centre.x + half, 0);
            shape_.top = firstPixel(centre.y + half, 0);
        }
        shape_.depthGradient = shape_.perspective = {0.f, 0.f};
        shape_.weights = {Gradient{1.f / size, 0.f}, Gradient{0.f, -1.f / size}};
    }

    void emitLine() {
        const I32 dx = corners_[1].x - corners_[0].x;
        const I32 dy = corners_[1].y - corners_[0].y;
        const F32 halfWidth = constant(offsetof(Constants, lineWidth)) * static_cast<float>(kHalfPixel);
        shape_.drawn = (dx | dy) != 0;
        boxAroundCorners(roundToInt(halfWidth) + kPixel);
        const Gradient along = key_.samples > 1 ? emitRectangularLine(dx, dy, halfWidth)
                                                : emitDiamondLine(dx, dy, roundToInt(halfWidth));
        interpolateBy(along, {0.f, 0.f});
    }

    // The gradient of the share of (dx, dy) that a point has gone, when projected on it.
    static Gradient projectionOn(I32 dx, I32 dy) {
        const F32 x = toFloat(dx);
        const F32 y = toFloat(dy);
        const F32 scale = static_cast<float>(kPixel) / mulAdd(x, x, y * y);
        return {x * scale, y * scale};
    }

    Gradient emitRectangularLine(I32 dx, I32 dy, F32 halfWidth) {
        const auto& [start, end, unused] = corners_;
        const F32 scale = halfWidth / sqrt(mulAdd(toFloat(dx), toFloat(dx), toFloat(dy) * toFloat(dy)));
        const I32 sideX = roundToInt(toFloat(-dy) * scale);
        const I32 sideY = roundToInt(toFloat(dx) * scale);
        shape_.edges = {{-dy, dx, start.x - sideX, start.y - sideY},
                        {dy, -dx, start.x + sideX, start.y + sideY},
                        {dx, dy, start.x, start.y},
                        {-dx, -dy, end.x, end.y}};
        return projectionOn(dx, dy);
    }

    // The diamond-exit rule comes to this: in each column (or row) that the line draws, it covers the pixels
    // within half its width of where it crosses the column's centre.
    Gradient emitDiamondLine(I32 dx, I32 dy, I32 halfWidth) {
        const auto& [start, end, unused] = corners_;
        const Mask xMajor = max(dx, -dx) >= max(dy, -dy);
        const Mask forward = select(xMajor, dx, dy) > 0;
        const I32 sideX = select(xMajor, 0, halfWidth);
        const I32 sideY = select(xMajor, halfWidth, 0);
        const I32 a = negateIf(xMajor ^ forward, -dy);
        const I32 b = negateIf(xMajor ^ forward, dx);
        shape_.edges = {{a, b, start.x - sideX, start.y - sideY}, {-a, -b, start.x + sideX, start.y + sideY}};

        // A wide line is a thin one along its lowest (or leftmost) pixels, repeated.
        const I32 shiftX = max(sideX - kHalfPixel, 0);
        const I32 shiftY = max(sideY - kHalfPixel, 0);
        const I32 from = nextDiamond(start.x - shiftX, start.y - shiftY, xMajor, forward);
        const I32 to = nextDiamond(end.x - shiftX, end.y - shiftY, xMajor, forward);
        const I32 low = select(forward, from, to + 1);
        const I32 high = select(forward, to, from + 1);
        shape_.left = select(xMajor, low, shape_.left);
        shape_.right = select(xMajor, high, shape_.right);
        shape_.bottom = select(xMajor, shape_.bottom, low);
        shape_.top = select(xMajor, shape_.top, high);

        // The repeats share their values, so a wide line changes along its major axis only.
        const Mask wide = halfWidth > kHalfPixel;
        return projectionOn(select(andNot(wide, xMajor), 0, dx), select(wide & xMajor, 0, dy));
    }

    void emitTriangle() {
        const auto& [a, b, c] = corners_;
        const F32 x1 = toFloat(b.x - a.x);
        const F32 y1 = toFloat(b.y - a.y);
        const F32 x2 = toFloat(c.x - a.x);
        const F32 y2 = toFloat(c.y - a.y);
        // Kahan's determinant: the sides are exact in floats, so its sign is exact too, zero included.
        const F32 product = y1 * x2;
        const F32 area = mulSub(x1, y2, product) + negMulAdd(y1, x2, product);

        const auto faces = [&](size_t field, int index) { return area * constant(field, index) > 0.f; };
        shape_.front = faces(offsetof(Constants, frontSign), 0);
        shape_.drawn = faces(offsetof(Constants, keepSigns), 0) | faces(offsetof(Constants, keepSigns), 1);
        boxAroundCorners(0);
        for (int i = 0; i < 3; i++) {
            const Corner& from = corners_[i];
            const Corner& to = corners_[(i + 1) % 3];
            shape_.edges.push_back(
                {negateIf(area < 0.f, from.y - to.y), negateIf(area < 0.f, to.x - from.x), from.x, from.y});
        }

        const F32 scale = static_cast<float>(kPixel) / area;
        interpolateBy({y2 * scale, -x2 * scale}, {-y1 * scale, x1 * scale});
        const F32 slope = max(abs(shape_.depthGradient.x), abs(shape_.depthGradient.y));
        shape_.depth = shape_.depth + mulAdd(slope, constant(offsetof(Constants, depthOffsetFactor)),
                                             constant(offsetof(Constants, depthOffset)));
    }

    ShapeKey key_;
    vm::Address draw_;
    int reach_;
    std::array<Corner, 3> corners_;
    Shape shape_;
};

}  // namespace

Shape emitShape(const ShapeKey& key, vm::Address draw, vm::Address vertices,
                const std::array<I32, 3>& corners) {
    return ShapeEmitter(key, draw, vertices, corners).shape();
}

}  // namespace tessera::raster
