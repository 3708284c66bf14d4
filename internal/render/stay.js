// Chrome stops parsing a page as soon as it starts to leave, so navigations
// that are not redirects have to be cancelled here, before they start.
(() => {
  if (window !== top) return;
  const withoutHash = (url) => url.split("#")[0];
  const original = withoutHash(location.href);

  window.navigation?.addEventListener("navigate", (event) => {
    if (event.destination.sameDocument) return;
    const url = withoutHash(event.destination.url);
    const reloads = url === original || url === withoutHash(location.href);
    const downloads = typeof event.downloadRequest === "string";
    if (!event.formData && (reloads || downloads || !/^https?:/.test(url))) event.preventDefault();
  });
})();
