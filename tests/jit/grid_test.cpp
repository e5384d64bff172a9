// Every way of fetching from a Grid gives the right words, and reads nothing outside the readable area.
#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>
#include <random>

#include "jit/support.h"

namespace tessera::vm {
namespace {

using Lanes = std::array<int32_t, kLanes>;

struct Item {
    Lanes grid, x0, x1, y0, y1;
    std::array<Lanes, 4> block;
    Lanes single;
};

class GridFetch : public JitTest {
protected:
    // The smallest grid and some odd ones, each running upward and downward, against either guard page.
    GridFetch() {
        uint32_t next = 1;
        for (const auto& [width, height] :
             {std::pair{Grid::kMinWidth, Grid::kMinHeight}, {17, 9}, {301, 67}}) {
            for (int variant = 0; variant < 4; ++variant) {
                const std::span<uint32_t> words =
                    storage_.emplace_back(width * height, variant % 2 == 0).words();
                std::iota(words.begin(), words.end(), std::exchange(next, next + words.size()));
                const bool flipped = variant >= 2;
                grids_.emplace_back(&words[flipped ? words.size() - width : 0], flipped ? -width : width,
                                    width, height);
            }
        }
    }

    int below(size_t limit) { return static_cast<int>(random_() % limit); }
    float between(float low, float high) { return std::uniform_real_distribution(low, high)(random_); }

    // A block of pixels mapped onto a grid, at any scale and angle, and clamped or wrapped at its edges.
    // Sometimes each quad, or even each lane, is mapped on its own.
    Item randomItem(std::optional<int> fixedGrid) {
        const int lanesAlike = std::array{16, 16, 16, 4, 1}[below(5)];
        const bool wraps = below(3) == 0;
        const int step = std::array{1, 1, 1, -1, 0, 2}[below(6)];
        const auto confine = [&](int at, int size) {
            return wraps ? (at % size + size) % size : std::clamp(at, 0, size - 1);
        };
        Item item{};
        int number = below(grids_.size());
        for (int first = 0; first < kLanes; first += lanesAlike) {
            number = fixedGrid.value_or(below(2) == 0 ? number : below(grids_.size()));
            const int width = grids_[number].readableWidth;
            const int height = grids_[number].readableHeight;
            const float x = between(-4, static_cast<float>(width) + 4);
            const float y = between(-4, static_cast<float>(height) + 4);
            const float reach = between(0, 3);
            const std::array slopes{between(-reach, reach), between(-reach, reach)};
            for (int lane = first; lane < first + lanesAlike; ++lane) {
                const auto column = static_cast<float>((lane & 1) | (lane >> 1 & 2));
                const auto row = static_cast<float>((lane >> 1 & 1) | (lane >> 2 & 2));
                const auto u = static_cast<int>(std::floor(x + column * slopes[0] - row * slopes[1]));
                const auto v = static_cast<int>(std::floor(y + column * slopes[1] + row * slopes[0]));
                item.grid[lane] = number;
                item.x0[lane] = confine(u, width);
                item.x1[lane] = confine(u + step, width);
                item.y0[lane] = confine(v, height);
                item.y1[lane] = confine(v + step, height);
            }
        }
        return item;
    }

    static Program fetchProgram(std::optional<int> fixedGrid) {
        return build([&] {
            const Address item = argument(0, sizeof(Item));
            const auto field = [&](size_t offset) { return load<I32>(item + offset); };
            const I32 grid = fixedGrid ? I32(*fixedGrid) : field(offsetof(Item, grid));
            const I32 x1 = field(offsetof(Item, x1));
            const I32 y0 = field(offsetof(Item, y0));
            const auto block = gatherGrid2x2(argument(1), grid, gridPoint(field(offsetof(Item, x0)), y0),
                                             gridPoint(x1, field(offsetof(Item, y1))));
            store(item + offsetof(Item, single), gatherGrid(argument(1), grid, gridPoint(x1, y0)));
            for (size_t i = 0; i < block.size(); ++i)
                store(item + offsetof(Item, block) + i * kItemBytes, block[i]);
        });
    }

    void check(std::optional<int> fixedGrid, size_t count) {
        std::vector<Item> items(count);
        for (Item& item : items) item = randomItem(fixedGrid);
        ASSERT_TRUE(run(*compiled(fetchProgram(fixedGrid)), {items.data(), grids_.data()}, count));
        for (const Item& item : items) {
            for (int lane = 0; lane < kLanes; ++lane) {
                const Grid& grid = grids_[item.grid[lane]];
                const auto at = [&](const Lanes& x, const Lanes& y) {
                    return grid.words[y[lane] * grid.pitch + x[lane]];
                };
                ASSERT_EQ(item.block[0][lane], at(item.x0, item.y0));
                ASSERT_EQ(item.block[1][lane], at(item.x1, item.y0));
                ASSERT_EQ(item.block[2][lane], at(item.x0, item.y1));
                ASSERT_EQ(item.block[3][lane], at(item.x1, item.y1));
                ASSERT_EQ(item.single[lane], at(item.x1, item.y0));
            }
        }
    }

    std::mt19937 random_{5};
    std::deque<GuardedWords> storage_;
    std::vector<Grid> grids_;
};

TEST_P(GridFetch, FromAGridKnownInAdvance) {
    for (int number = 0; number < std::ssize(grids_); ++number) check(number, 1001);
}

TEST_P(GridFetch, FromGridsThatLanesChoose) { check(std::nullopt, 10001); }

INSTANTIATE_TEST_SUITE_P(Jit, GridFetch, kTargets, targetName);

}  // namespace
}  // namespace tessera::vm
