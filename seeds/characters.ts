/** Such as `U+4E2D "中"`. One that would not show, or would disturb a terminal, has only its number. */
export function nameOfCharacter(character: string): string {
  const number = `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
  return /[\p{L}\p{N}\p{P}\p{S}]/u.test(character) ? `${number} "${character}"` : number;
}
