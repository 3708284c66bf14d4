// Notes whether the page depends on frames or on real time, and which withheld requests it waits for.
// __botaudit.report() gives the result, as a pageReport.
(() => {
  if (window !== top) return;
  const maxFramesAtOnce = 4;
  let needsFrames = false, needsTime = false, callbacksWait = false, submitsTo = "";
  const awaited = new Set();

  // watch calls notice before each call of a method, or each use of a property.
  function watch(owner, names, notice) {
    const wrap = (native) => new Proxy(native, {
      apply(native, self, args) {
        notice(self, args);
        return Reflect.apply(native, self, args);
      },
    });
    for (const name of names) {
      const property = owner && Object.getOwnPropertyDescriptor(owner, name);
      if (!property) continue;
      const part = property.value ? "value" : property.set ? "set" : "get";
      Object.defineProperty(owner, name, { [part]: wrap(property[part]) });
    }
  }

  const requestFrame = requestAnimationFrame.bind(window), elapsed = performance.now.bind(performance);
  const animations = document.getAnimations.bind(document), find = document.querySelector.bind(document), NativePromise = Promise;

  // These are the ways into the HTML standard's "update the rendering" steps.
  const noteFrames = () => { needsFrames = true; };
  const frameEvents = /^(webkit)?(animation|transition|scroll|focus$|focusin|pagereveal|contentvisibility)/i;
  const frameHandlers = ["onscroll", "onscrollend", "onpagereveal"];
  watch(window, ["requestAnimationFrame", "webkitRequestAnimationFrame"], (_, args) => {
    const callback = args[0];
    if (typeof callback === "function") args[0] = () => callback(elapsed()); // a frame's own time is not on the page's clock
    needsFrames = callbacksWait = true;
  });
  watch(window, ["requestIdleCallback", ...frameHandlers], noteFrames);
  watch(Document.prototype, ["startViewTransition", "fonts", ...frameHandlers], noteFrames);
  watch(Element.prototype, ["startViewTransition", "animate", "attachShadow"], noteFrames); // the document does not list a shadow tree's animations
  watch(HTMLElement.prototype, frameHandlers, noteFrames);
  watch(HTMLImageElement.prototype, ["decode"], noteFrames);
  for (const observer of [IntersectionObserver, ResizeObserver, PerformanceObserver]) watch(observer.prototype, ["observe"], noteFrames);
  watch(EventTarget.prototype, ["addEventListener"], (_, [type]) => { needsFrames ||= frameEvents.test(type); });

  // These work on other threads, for which the virtual clock does not wait.
  const noteTime = () => { needsTime = true; };
  watch(window, ["indexedDB", "caches", "cookieStore", "createImageBitmap"], noteTime);
  watch(Navigator.prototype, ["storage", "locks", "permissions", "serviceWorker", "mediaDevices", "geolocation", "getBattery"], noteTime);
  watch(Crypto.prototype, ["subtle"], noteTime);
  watch(window.WebAssembly, ["compile", "compileStreaming", "instantiate", "instantiateStreaming"], noteTime);
  watch(Blob.prototype, ["text", "arrayBuffer", "bytes", "stream"], noteTime);
  watch(FileReader.prototype, ["readAsText", "readAsArrayBuffer", "readAsDataURL"], noteTime);
  watch(HTMLCanvasElement.prototype, ["toBlob"], noteTime);
  watch(WebSocket.prototype, ["onclose", "onerror"], noteTime);

  function noteAnswer(answer) {
    const [mark, method] = answer.statusText.split(" ");
    if (mark === "Withheld") awaited.add(method + " " + (answer.url ?? answer.responseURL));
  }
  watch(Response.prototype, ["json", "text", "arrayBuffer", "blob", "bytes", "formData", "body"], noteAnswer);
  // Asking for the type is the first step of reading, as for a Next.js server action.
  const answers = new WeakMap(), headersOf = Object.getOwnPropertyDescriptor(Response.prototype, "headers").get;
  watch(Response.prototype, ["headers"], (answer) => answers.set(headersOf.call(answer), answer));
  watch(Headers.prototype, ["get"], (headers, [name]) => answers.has(headers) && /^content-type$/i.test(name) && noteAnswer(answers.get(headers)));
  watch(XMLHttpRequest.prototype, ["response", "responseText", "responseXML"], noteAnswer);

  // A posted form would end the page. One that targets a frame is a way of sending analytics.
  function withholdPost(form) {
    const attribute = (name) => Element.prototype.getAttribute.call(form, name);
    const posts = attribute("method")?.toLowerCase() === "post";
    if (posts && /^(_self|_top|_parent|)$/i.test(attribute("target") ?? "")) {
      submitsTo = new URL(attribute("action") || location.href, document.baseURI).href;
    }
    return posts;
  }
  const submit = HTMLFormElement.prototype.submit;
  HTMLFormElement.prototype.submit = function () {
    if (!withholdPost(this)) submit.call(this);
  };
  addEventListener("submit", (event) => {
    if (event.isTrusted && !event.defaultPrevented && withholdPost(event.target)) event.preventDefault();
  });

  const resources = performance.getEntriesByType.bind(performance, "resource");
  Object.defineProperty(window, "__botaudit", { value: Object.freeze({
    async frames() {
      let left = maxFramesAtOnce;
      do {
        callbacksWait = false;
        await new NativePromise(requestFrame);
      } while (callbacksWait && --left > 0);
    },
    report() {
      needsFrames ||= animations().length > 0 || find("[autofocus], [onscroll], [onpagereveal], [loading=lazy][onerror], object, embed") !== null;
      const report = { needsFrames, needsTime, submitsTo, awaited: [...awaited] };
      if (awaited.size) report.files = resources().map((file) => file.name);
      return report;
    },
  }) });
})();
