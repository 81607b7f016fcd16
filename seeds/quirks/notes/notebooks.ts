export const QUIRKS = "Quirks";
export const RAIN_LOG = `${QUIRKS}/Rain log`;
export const CLUB = `${QUIRKS}/Club`;
export const CLUB_ARCHIVE = `${CLUB}/Archive`;
export const HOME = `${QUIRKS}/Home`;
export const HOME_ARCHIVE = `${HOME}/Archive`;
