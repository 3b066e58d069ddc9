#include "base/base64.hpp"
#include "host/json.hpp"
#include "image/pixels.hpp"
#include "suite/golden/results.hpp"

namespace tripod {
std::optional<std::string_view> report_file(std::string_view relative_path);
}

namespace tripod::suite {
namespace {

using host::Json;

std::string data_url(std::span<const std::byte> png) {
  std::string url = "data:image/png;base64,";
  append_base64(url, png);
  return url;
}

Json json_of(const Exhibit& exhibit) {
  return {{"width", exhibit.shape.width},
          {"height", exhibit.shape.height},
          {"channels", exhibit.shape.channels},
          {"type", image::name_of(exhibit.shape.type)},
          {"picture", data_url(exhibit.png)},
          {"samples", exhibit.samples_png.empty() ? Json() : Json(data_url(exhibit.samples_png))}};
}

/// With no "<" in it, nothing in a name can end the script element that holds it.
std::string page_data(const SuiteResult& result) {
  Json json = json_of(result);
  json["summary"] = summary_of(result);
  for (std::size_t i = 0; i < result.cases.size(); ++i) {
    for (std::size_t j = 0; j < result.cases[i].images.size(); ++j) {
      for (const auto& [role, exhibit] : result.cases[i].images[j].exhibits)
        json["cases"][i]["images"][j]["exhibits"][role] = json_of(exhibit);
    }
  }
  std::string data;
  for (const char c : host::dump(json)) c == '<' ? data += "\\u003c" : data += c;
  return data;
}

}  // namespace

std::string to_html(const SuiteResult& result) {
  std::string page;
  std::string_view rest = *report_file("report.html");
  for (std::size_t open = rest.find("{{"); open != std::string_view::npos; open = rest.find("{{")) {
    const std::size_t close = rest.find("}}", open);
    const std::string_view name = rest.substr(open + 2, close - open - 2);
    page += rest.substr(0, open);
    page += name == "data" ? page_data(result) : std::string(*report_file(name));
    rest.remove_prefix(close + 2);
  }
  return page += rest;
}

}  // namespace tripod::suite
