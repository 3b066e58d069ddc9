#include "image/font.hpp"

#include <algorithm>

namespace tripod::image {
namespace {

constexpr std::size_t glyphs_per_line = 16;
constexpr std::string_view artwork[] = {
    // Space to /
    "        #    # #   # #    #   ##  #  #      #      #   #                                      # ",
    "        #    # #   # #   #### ##  # # #     #     #     #   # # #   #                         # ",
    "        #    # #  ##### # #      #  # #     #    #       #   ###    #                        #  ",
    "        #          # #   ###    #    #           #       #  ##### #####        ###          #   ",
    "        #         #####   # #  #    # # #        #       #   ###    #     #                #    ",
    "                   # #  ####  #  ## #  #          #     #   # # #   #     #           #   #     ",
    "        #          # #    #   #  ##  ## #          #   #                 #            #   #     ",
    // 0 to ?
    " ###    #    ###  ####  #   # #####  ###  #####  ###   ###                                 ###  ",
    "#   #  ##   #   #     # #   # #     #         # #   # #   #   #     #      #         #    #   # ",
    "#   # # #       #     # #   # #     #        #  #   # #   #   #     #     #   #####   #       # ",
    "# # #   #     ##   ###  ##### ####  ####     #   ###   ####              #             #    ##  ",
    "#   #   #    #        #     #     # #   #   #   #   #     #   #     #     #   #####   #     #   ",
    "#   #   #   #         #     #     # #   #   #   #   #     #   #     #      #         #          ",
    " ###  ##### ##### ####      # ####   ###    #    ###   ###         #                        #   ",
    // @ to O
    " ###   ###  ####   #### ####  ##### #####  #### #   #  ###      # #   # #     #   # #   #  ###  ",
    "#   # #   # #   # #     #   # #     #     #     #   #   #       # #  #  #     ## ## ##  # #   # ",
    "# ### #   # #   # #     #   # #     #     #     #   #   #       # # #   #     # # # ##  # #   # ",
    "# # # ##### ####  #     #   # ####  ####  #  ## #####   #       # ##    #     # # # # # # #   # ",
    "# ### #   # #   # #     #   # #     #     #   # #   #   #       # # #   #     #   # #  ## #   # ",
    "#     #   # #   # #     #   # #     #     #   # #   #   #   #   # #  #  #     #   # #  ## #   # ",
    " #### #   # ####   #### ####  ##### #      #### #   #  ###   ###  #   # ##### #   # #   #  ###  ",
    // P to _
    "####   ###  ####   #### ##### #   # #   # #   # #   # #   # #####  ###  #      ###    #         ",
    "#   # #   # #   # #       #   #   # #   # #   # #   # #   #     #  #    #        #   # #        ",
    "#   # #   # #   # #       #   #   # #   # #   #  # #   # #     #   #     #       #  #   #       ",
    "####  #   # ####   ###    #   #   #  # #  # # #   #     #     #    #      #      #              ",
    "#     # # # #  #      #   #   #   #  # #  # # #  # #    #    #     #       #     #              ",
    "#     #  #  #   #     #   #   #   #   #   ## ## #   #   #   #      #        #    #              ",
    "#      ## # #   # ####    #    ###    #   #   # #   #   #   #####  ###      #  ###        ##### ",
};

bool is_inked(char letter, std::size_t x, std::size_t y) {
  const std::size_t index = letter - ' ';
  return artwork[index / glyphs_per_line * glyph_height + y][index % glyphs_per_line * glyph_width + x] == '#';
}

std::string printable(std::string_view text) {
  std::string letters;
  for (const char byte : text) {
    if ((byte & 0xC0) == 0x80) continue;  // The rest of a UTF-8 sequence.
    const char letter = byte >= 'a' && byte <= 'z' ? static_cast<char>(byte - 'a' + 'A') : byte;
    letters += letter >= ' ' && letter <= '_' ? letter : '?';
  }
  return letters;
}

}  // namespace

void draw_label(Image& image, const Rect& box, std::string_view text) {
  std::string letters = printable(text);
  const std::size_t room = box.width / glyph_width;
  if (letters.size() > room) letters = room < 2 ? "" : letters.substr(0, room - 2) + "..";
  if (letters.empty()) return;
  const std::size_t scale = std::min<std::size_t>(room / letters.size(), box.height / glyph_height);
  for (std::size_t y = 0; y < glyph_height * scale; ++y) {
    std::uint32_t* row = &image.samples<std::uint32_t>()[(box.y + y) * image.shape.width + box.x];
    for (std::size_t x = 0; x < letters.size() * glyph_width * scale; ++x) {
      if (is_inked(letters[x / scale / glyph_width], x / scale % glyph_width, y / scale)) row[x] = 0xFFFFFFFF;
    }
  }
}

}  // namespace tripod::image
