"""What a learner does off the core route, by the page's documented attributes."""

from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait
from tests.other_browsers.learner import IDLE, share_of_a_core, solution

from whatfits.course.grading.browser import grading_page
from whatfits.course.site.model_files import SiteModel
from whatfits.course.site.serve import serving
from whatfits.model.catalogue import TINY
from whatfits.model.fetch import prepare


def edit(learner):
    learner.open("lessons/window/")
    learner.type("[data-figure=edge] [type=number]", "15")
    learner.see("[data-figure=edge] [data-figure-key=obs][data-figure-status=kept]")
    learner.type("[name=window]", "15")
    learner.see(f"{IDLE} [data-key=tools][data-status=dropped]")
    learner.type("[data-key=spec] [name=content]", "Answer in JSON.")
    learner.see(f"{IDLE} [data-key=tools][data-status=kept]")


def share(learner):
    learner.open("playground/")
    learner.type("[name=window]", "23")
    learner.click("[data-menu] summary")
    learner.click("[data-action=share]")
    link = learner.see("dialog[open] [data-share-link]").get_property("value")
    learner.driver.execute_script("localStorage.clear()")
    learner.open(link.removeprefix(learner.site))
    assert learner.see("[name=window]").get_property("value") == "23"


def exercise_and_stop(learner):
    learner.open("lessons/window/")
    learner.check("def pack(items, window): return [key for key, _ in items]")
    learner.see("[data-exercise][data-idea=over]")
    learner.check("while True: pass")
    learner.see("[data-exercise][data-result=running]")
    learner.click("[data-stop]")
    learner.see("[data-exercise][data-idea=stop-pressed]")
    learner.check(solution("window"))
    learner.see("[data-exercise][data-result=passed]")
    learner.see("[data-figure=exercise] [data-drawn-by=yours]")


def code_calls_the_page(learner):
    code = "def main(n): return [double(double(n)), double(1)]"
    script = """const [code, done] = arguments;
    const double = ([n]) => new Promise((resolve) => setTimeout(() => resolve(2 * n)));
    grader.runner.run(code, "main", [5], { double }).then(done, (error) => done(String(error)));"""
    with grading_page() as address:
        learner.driver.get(address)
        outcome = learner.driver.execute_async_script(script, code)
    assert outcome == {"value": "[20, 2]"}, outcome


def real_tokenizer(learner):
    learner.open("playground/")
    learner.click("[data-action=tab][value=counters]")
    assert int(learner.see("tfoot [data-counter=o200k_base] span").get_property("textContent")) > 0


def replay_and_capstone(learner):
    learner.open("zh/lessons/capstone/")
    learner.click("[data-widget] [data-action=task][value='4']")
    learner.see("[data-lost=CL-90412]")
    learner.check(solution("capstone"))
    idea = learner.see("[data-exercise][data-idea]").get_attribute("data-idea")
    assert idea == "passed", idea


def transcript(learner):
    learner.open("transcript/")
    learner.click("[data-action=sample]")
    learner.type(f"{IDLE} [name=window]", "1")
    learner.see("[data-overflow]")


def embed(learner):
    learner.open("lessons/priority/")
    learner.click("[data-menu] summary")
    learner.click("[data-action=embed]")
    snippet = learner.see("dialog[open] [data-snippet]").get_property("value")
    listen = "addEventListener('whatfits:state', (e) => document.body.className = e.detail.state)"
    html = f'<body>{snippet}<script>{listen}</script><script src="{learner.site}embed.js"></script>'
    with serving({"index.html": html.encode()}.get) as host:
        learner.driver.get(host.replace("127.0.0.1", "localhost"))
        learner.see("body.live")
        learner.driver.switch_to.frame(learner.see("iframe"))
        top = learner.see("[name=window]").rect["y"]
        # WebKit does not let a frame from another origin scroll the page that holds it.
        learner.driver.switch_to.default_content()
        learner.driver.execute_script("scrollTo(0, arguments[0] - innerHeight / 2)", top)
        learner.driver.switch_to.frame(learner.see("iframe"))
        learner.type("[name=window]", "31")
        learner.see("[data-overflow]")
        learner.driver.switch_to.default_content()


def save_for_offline(learner):
    learner.driver.get(learner.site + "glossary/")
    learner.click("[data-save]")
    learner.see("[data-offline=saved]")
    learner.open("lessons/tokens/")
    assert learner.driver.execute_script("return Boolean(navigator.serviceWorker.controller)")


def stop_ends_a_long_call_into_c(learner):
    learner.open("lessons/window/")
    learner.check("pack = 1")
    learner.see("[data-exercise][data-idea=missing]")
    learner.check("sum(range(10**15))")
    wait = WebDriverWait(learner.driver, 30, poll_frequency=0.01)
    wait.until(lambda _: share_of_a_core() > 0.4, "the call keeps a core busy")
    learner.click("[data-stop]")
    learner.see("[data-exercise][data-idea=stop-pressed]")
    wait.until(lambda _: share_of_a_core() < 0.05, "the call ends")


def later_stages(learner):
    for slug in ("retrieval", "skills", "memory", "trimming"):
        learner.open(f"lessons/{slug}/")
        learner.click("[data-start]")
        learner.see(f"{IDLE} [data-goals]")
        learner.check("import csv\n" * (slug == "memory") + solution(slug))
        idea = learner.see("[data-exercise][data-idea]").get_attribute("data-idea")
        assert idea == "passed", (slug, idea)


def model_from_disk(learner):
    files = []
    for name, data in SiteModel.of(prepare(TINY.name)).files.items():
        files.append(learner.downloads / name.removeprefix("model/"))
        files[-1].write_bytes(data)
    learner.open("lessons/window/")
    learner.see("[data-answer][data-source=recorded]")
    learner.click("[data-widget] .own-model summary")
    learner.click("[data-slot=model] [data-run-model]")
    learner.choose_files("[data-slot=model] [data-pick-model]", files)
    learner.see_the_model_run()
    assert learner.see("[data-source=live]:not([data-busy]) [data-written]").text


def presenter_and_assignment(learner):
    learner.open("present/window/")
    slides = [slide.get_attribute("data-slide") for slide in learner.all("[data-slide]")]
    learner.see("body").send_keys(
        *[Keys.ARROW_RIGHT] * (slides.index("reveal") - 1), Keys.PAGE_DOWN
    )
    learner.see("[data-slide=reveal]:not([hidden]) [data-right]")
    learner.driver.get(learner.site + "assignment/#assignment=1/window,cache//")
    learner.see("[data-due-exercise=window][data-done]:not([hidden])")


STEPS = [
    *(edit, share, exercise_and_stop, stop_ends_a_long_call_into_c, real_tokenizer),
    *(
        code_calls_the_page,
        replay_and_capstone,
        later_stages,
        model_from_disk,
        presenter_and_assignment,
    ),
    *(transcript, embed, save_for_offline),
]
