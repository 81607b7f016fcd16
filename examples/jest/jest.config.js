export default { testEnvironment: "./environment.js" };
