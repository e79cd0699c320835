// Finds things as a person does, by what they say. It is sent whole with each call, so it leaves nothing in the page.
async (scope, [name], args) => {
  const refuse = (refusal) => { throw { refusal }; };
  const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();
  const visible = (element) => element.checkVisibility({ visibilityProperty: true });
  // With scripts off, no animation frame ever calls back.
  const frame = () => matchMedia("(scripting: none)").matches || new Promise(requestAnimationFrame);

  const root = () => (scope ?? []).reduce(
    (outer, selector) => outer.querySelector(selector) ?? refuse(`nothing matches ${scope.join(" ")}`),
    document.body ?? document.documentElement);

  // A label may wrap its field, whose options are no part of its name.
  const labelText = (label) => {
    const copy = label.cloneNode(true);
    copy.querySelectorAll("select, textarea").forEach((field) => field.remove());
    return copy.textContent;
  };
  const named = (element, attribute) => tidy(element.getAttribute(attribute)).split(" ").map((id) => document.getElementById(id)).filter(Boolean);
  const names = (element) => [
    named(element, "aria-labelledby").map((part) => part.textContent).join(" "),
    element.getAttribute("aria-label"),
    ...[...element.labels ?? []].map(labelText),
    ...element.matches("input[type=submit], input[type=button]") ? [element.value] : [],
    ...element.matches("input, select, textarea, body") ? [] : [element.innerText, element.textContent],
  ].map(tidy).filter(Boolean);

  const pick = (kind, candidates, text) =>
    candidates.find((element) => names(element).includes(text)) ??
    candidates.find((element) => names(element).some((name) => name.includes(text))) ??
    refuse(`there is no visible ${kind} called "${text}", only ${JSON.stringify(candidates.map((element) => names(element)[0] ?? ""))}`);
  const find = (kind, selector, text) => pick(kind, [...root().querySelectorAll(selector)].filter(visible), text);
  const usable = (element) => element.matches(":disabled, [readonly]") ? refuse(`"${names(element)[0]}" is disabled or read-only`) : element;
  const field = (label) => find("field", "input, textarea, select", label);
  const tickable = "[type=checkbox], [type=radio]";

  const set = (element, value) => {
    element.value = value;
    if (value && !element.value) refuse(`"${names(element)[0]}" does not take "${value}"`);
    for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true }));
  };

  // Gives a point at which the mouse would hit one of the elements.
  const aim = async (...elements) => {
    for (const element of elements) {
      element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
      await frame();
      for (const box of element.getClientRects()) {
        const x = box.left + box.width / 2, y = box.top + box.height / 2;
        if (element.contains(document.elementFromPoint(x, y))) return { x, y };
      }
    }
    refuse(`"${names(elements[0])[0]}" is covered or off the screen`);
  };

  const functions = {
    drawn: async () => { await frame(); await frame(); return true; },
    url: () => location.href,
    invalid: () => [...document.querySelectorAll(":user-invalid")].map((element) => `${names(element)[0]}: ${element.validationMessage}`),
    text: () => root().innerText,
    clipboard: () => navigator.clipboard.readText(),
    focused: () => names(document.activeElement)[0] ?? "",
    value: (label) => {
      const element = field(label);
      return element.matches(tickable) && !element.checked ? "" : element.value;
    },
    errorBeside: (label) => tidy(named(field(label), "aria-describedby")
      .filter((element) => element.matches(".error") && visible(element)).map((element) => element.innerText).join(" ")),
    button: (text) => aim(usable(find("button or link", "button, a[href], summary, input[type=submit], input[type=button]", text))),
    box: (label) => {
      const element = usable(find("checkbox or radio button", tickable, label));
      return aim(element, ...element.labels);
    },
    choose: (label, text) => {
      const element = usable(find("list", "select", label));
      const options = [...element.options].filter((option) => !option.disabled);
      element.focus();
      set(element, pick("option", options, text).value);
      return true;
    },
    // Says whether the value has still to be typed. How dates are typed depends on the locale, so they are set.
    beginFilling: (label, value) => {
      const element = usable(find("text field", `input:not(${tickable}), textarea`, label));
      element.focus();
      if (["date", "time", "datetime-local"].includes(element.type)) {
        set(element, value);
        return false;
      }
      element.select();
      return true;
    },
  };

  try {
    return { value: await functions[name](...args ?? []) };
  } catch (error) {
    return { refusal: error.refusal ?? String(error) };
  }
}
