/** Tables as the API takes them. The server does the reading. */

export function asTable(file: File): Promise<{ fileName: string; base64: string }> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ fileName: file.name, base64: String(reader.result).split(",")[1] ?? "" });
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** Rows of two concepts and a number, as a spreadsheet copies them. They are given a heading if they have none. */
export function pastedRatings(text: string): File {
  const [top = ""] = text.trim().split("\n");
  const separator = ["\t", ";"].find((each) => top.includes(each)) ?? ",";
  const headed = /\p{L}/u.test(top.split(separator).at(-1) ?? "");
  return new File([headed ? "" : `${["first", "second", "rating"].join(separator)}\n`, text], "pasted.csv");
}
