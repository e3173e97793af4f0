// The HTML page, as Chromium lays it out.
#include <unistd.h>

#include "reports/stored_runs.hpp"

namespace pgokit::test {
namespace {

// The page allows no script, so this looks into it from outside.
constexpr const char* inspector =
    R"html(<body><iframe src="report.html" style="border: 0" width="WIDTH" height="700"></iframe>
<script>
onload = () => {
  const page = frames[0].document;
  const all = selector => [...page.querySelectorAll(selector)];
  const style = element => frames[0].getComputedStyle(element);
  const brightness = colour => colour.match(/\d+/g).slice(0, 3).reduce((sum, each) => sum + each / 765, 0);
  const centre = element => element.getBoundingClientRect().x + element.getBoundingClientRect().width / 2;
  const height = page.documentElement.scrollHeight;
  all("details").forEach(each => each.open = true);
  const rows = ["faster", "slower"].map(outcome => page.querySelector(".row." + outcome));
  document.body.textContent = "FOUND" + JSON.stringify({
    height,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    paper: brightness(style(page.body).backgroundColor),
    ink: brightness(style(page.body).color),
    titles: all("h2").map(each => each.textContent),
    outside: all("script, link, img, iframe, [src], [href]:not([href^='#'])").length +
             frames[0].performance.getEntriesByType("resource").length,
    cells: all(".heat td[title^='job/']").length,
    plots: all("figure").length,
    shapes: rows.map(row => style(row.querySelector(".mark")).clipPath),
    sides: rows.map(row => {
      const track = row.querySelector(".track");
      const unchanged = track.getBoundingClientRect().x + parseFloat(frames[0].getComputedStyle(track, "::before").left);
      return Math.sign(centre(row.querySelector(".mark")) - unchanged);
    })
  }) + "FOUND";
};
</script>)html";

class HtmlPage : public StoredRuns {
 protected:
  Json inspect(int width, bool dark) const {
    must_pgo({"report", "--output", "report.html"});
    write("inspector.html", replace_all(inspector, "WIDTH", std::to_string(width)));
    Command chromium = split_command(
        "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync "
        "--disable-background-networking --disable-component-update --user-data-dir=browser "
        "--allow-file-access-from-files --dump-dom");
    if (::geteuid() == 0) chromium.emplace_back("--no-sandbox");
    chromium.push_back(fmt::format("--blink-settings=preferredColorScheme={}", dark ? 0 : 1));
    chromium.push_back("file://" + (root / "inspector.html").string());
    const std::string dom = must(chromium).out;
    const size_t start = dom.find("FOUND") + 5;
    return Json::parse(dom.substr(start, dom.rfind("FOUND") - start));
  }
};

TEST_F(HtmlPage, HasEveryPartAndNeedsNoColour) {
  auto whole = matrix_run();
  set_speedup(whole, 0, 0.8);
  whole.variants.push_back({.name = "lto", .steps = {"lto"}, .contender = false});
  for (Measurement& measurement : whole.measurements) {
    measurement.sweep = "size";
    measurement.series.push_back(series_of("lto", around(0.009)));
  }
  for (const auto& each : {matrix_run(), crossval_run(), whole}) save(each);
  const Json page = inspect(1200, false);
  EXPECT_THAT(page["titles"].get<Command>(),
              testing::IsSupersetOf({"Speed-ups", "Heat map", "Effect of each axis",
                                     "Where the gain comes from", "Sweeps", "Distributions",
                                     "Warm-up traces", "Cross-validation", "History"}));
  EXPECT_EQ(page["outside"], 0);
  EXPECT_EQ(page["overflow"], 0);
  EXPECT_EQ(page["cells"], 4);
  EXPECT_EQ(page["plots"], 2 + 4 + 4);
  EXPECT_NE(page["shapes"][0], page["shapes"][1]);
  EXPECT_EQ(page["sides"], Json::array({1, -1}));
  EXPECT_GT(page["paper"], 0.9);
  EXPECT_LT(page["ink"], 0.2);
}

TEST_F(HtmlPage, OfManyConfigurationsFitsAPhoneInTheDark) {
  auto many = matrix_run(25, 20);
  set_speedup(many, 333, 0.5);
  many.measurements[333].configuration += std::string(200, 'x');
  save(many);
  const Json page = inspect(360, true);
  EXPECT_EQ(page["overflow"], 0);
  EXPECT_EQ(page["cells"], 500);
  EXPECT_LT(page["height"], 10'000);
  EXPECT_LT(page["paper"], 0.1);
  EXPECT_GT(page["ink"], 0.8);
}

}  // namespace
}  // namespace pgokit::test
