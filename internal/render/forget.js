// A tab keeps these from page to page. The rest is cleared through the protocol.
if (window === top) {
  name = "";
  try {
    sessionStorage.clear();
    localStorage.clear(); // here, it comes after any write that is still on its way
  } catch {} // a sandboxed page has no storage
  if (window.NavigationActivation) Object.defineProperty(NavigationActivation.prototype, "from", { value: null });
}
